// Columns of u64, i64 or f64. All arithmetic on them is on integers, since few devices have 64-bit
// floats. `shaders/chart/wide.wgsl` explains the phases and the fields.

#include "chart/common/grid.h"

#define U64 3u
#define I64 7u
#define F64 11u
#ifndef INPUT
#define INPUT F64
#endif

enum { HIGH_WORDS, LOW_WORDS, ANCHOR, RANK };
#ifndef PHASE
#define PHASE 0u
#endif

#define TOP_BIT ((ulong)1 << 63)
#define MISSING 0x7fc00000u
#define FARTHEST 1e30f

typedef struct {
    ulong least_key, greatest_key, origin;
    uint first, rows, is_log;
    int unit_exponent, log_whole;
    float log_rest;
    uint starts, padding;
} WideParams;

// An integer that sorts as the value does.
INLINE ulong order_key(ulong bits) {
    return INPUT == U64 ? bits : INPUT == F64 && bits >= TOP_BIT ? ~bits : bits ^ TOP_BIT;
}

// `digits` times two to the power of `exponent` - 62. Their highest bit is bit 62, unless they are zero.
typedef struct {
    ulong digits;
    int exponent;
    bool is_negative;
} Number;

INLINE Number normalized(ulong digits, int last_place, bool is_negative) {
    Number number = {0u, -4096, false};
    if (digits != 0u) {
        uint zeros = digits >> 32 != 0u ? clz((uint)(digits >> 32)) : 32u + clz((uint)digits);
        number.digits = digits << zeros >> 1;
        number.exponent = last_place + 63 - (int)zeros;
        number.is_negative = is_negative;
    }
    return number;
}

INLINE Number decode(ulong bits, uint dtype) {
    bool is_negative = dtype != U64 && bits >= TOP_BIT;
    if (dtype != F64) {
        return normalized(is_negative ? 0u - bits : bits, 0, is_negative);
    }
    uint field = (uint)(bits >> 52) & 0x7ffu;
    return normalized(bits << 12 >> 12 | (ulong)min(field, 1u) << 52, (int)max(field, 1u) - 1075, is_negative);
}

INLINE Number subtract(Number a, Number b) {
    int exponent = max(a.exponent, b.exponent);
    ulong left = a.digits >> min(exponent - a.exponent, 63), right = b.digits >> min(exponent - b.exponent, 63);
    bool are_alike = a.is_negative == b.is_negative, crosses_zero = are_alike && left < right;
    ulong digits = crosses_zero ? right - left : are_alike ? left - right : left + right;
    return normalized(digits, exponent - 62, a.is_negative != crosses_zero);
}

// From 1 to 2, or zero.
INLINE float mantissa(Number number) {
    return (float)(uint)(number.digits >> 32) * 0x1p-30f;
}

INLINE float power_of_two(int exponent) {
    return as_float((uint)(clamp(exponent, -127, 100) + 127) << 23);
}

INLINE float anchored(ulong bits, WideParams params) {
    Number value = decode(bits, INPUT);
    if (params.is_log != 0u) {
        float offset = (float)(value.exponent - params.log_whole) + (log2(mantissa(value)) - params.log_rest);
        return offset * power_of_two(-params.unit_exponent);
    }
    Number offset = subtract(value, decode(params.origin, F64));
    float size = fmin(mantissa(offset) * power_of_two(offset.exponent - params.unit_exponent), FARTHEST);
    return offset.is_negative ? -size : size;
}

INLINE uint rank(ulong key, const GLOBAL ulong *starts, uint count) {
    uint low = 0u;
    for (uint high = count; low < high;) {
        uint middle = (low + high) / 2u;
        if (key < starts[middle]) {
            high = middle;
        } else {
            low = middle + 1u;
        }
    }
    return low;
}

KERNEL(THREADS)(WideParams params, const GLOBAL ulong *input, const GLOBAL ulong *starts, GLOBAL uint *results) {
    uint2 high_words = PHASE == LOW_WORDS ? make_uint2(results[0], results[1]) : make_uint2(0u, 0u);
    uint2 greatest = make_uint2(0u, 0u);
    FOR_EACH(row, params.rows) {
        ulong bits = input[params.first + row], key = order_key(bits);
        uint high = (uint)(key >> 32), low = (uint)key;
        bool is_shown = key >= params.least_key && key <= params.greatest_key;
        if (PHASE == ANCHOR) {
            results[row] = is_shown ? as_uint(anchored(bits, params)) : MISSING;
        } else if (PHASE == RANK) {
            results[row] = is_shown ? rank(key, starts, params.starts) : 0u;
        } else if (is_shown) {
            uint2 low_words = make_uint2(~high == high_words.x ? ~low : 0u, high == high_words.y ? low : 0u);
            greatest = max(greatest, PHASE == LOW_WORDS ? low_words : make_uint2(~high, high));
        }
    }
    if (PHASE <= LOW_WORDS) {
        atomic_max(&results[2u * PHASE], greatest.x);
        atomic_max(&results[2u * PHASE + 1u], greatest.y);
    }
}
