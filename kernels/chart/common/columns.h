// Reading up to four columns of any element type, and placing their values on an axis.
// `shaders/chart/common/columns.wgsl` explains the fields.

#include "chart/common/grid.h"

typedef struct {
    uint4 first, stride, origin;
    float4 origin_rest, gain;
    uint kinds, first_row, rows, zero;
} Columns;

enum { ABSENT, F32, I32, I16, U32, U16, U8 };
#define LOG 0x80u

// Unless it is zero, the host has compiled the launch's `kinds` in.
#ifndef KINDS
#define KINDS 0u
#endif

#define SIGN 0x80000000u
#define MISSING as_float(0x7fc00000u)
// No position is farther than this many pixels.
#define FARTHEST 1e30f

// One column's part of `Columns`.
typedef struct {
    const GLOBAL uint *words;
    uint first, stride, origin;
    float origin_rest, gain;
    uint kind;
    bool is_log;
} Column;

#define PART(vector, index) (index == 0u ? vector.x : index == 1u ? vector.y : index == 2u ? vector.z : vector.w)

INLINE Column describe(Columns all, uint index, const GLOBAL uint *words) {
    uint description = (KINDS == 0u ? all.kinds : KINDS) >> 8u * index;
    Column column = {
        words, PART(all.first, index), PART(all.stride, index), PART(all.origin, index),
        PART(all.origin_rest, index), PART(all.gain, index), description & (LOG - 1u), (description & LOG) != 0u,
    };
    return column;
}

// In an entry point whose `params` begin with `columns`.
#define COLUMN(index) describe(params.columns, index, column##index)

// A value as the bits of a float, int or uint.
INLINE uint load_bits(Column column, uint row) {
    if (column.kind == ABSENT) {
        return 0u;
    }
    uint offset = column.first + row * column.stride, bits = column.words[offset / 4u] >> 8u * (offset % 4u);
    uint unused = column.kind == U8 ? 24u : column.kind == I16 || column.kind == U16 ? 16u : 0u;
    return column.kind == I16 ? as_uint(as_int(bits << unused) >> unused) : bits << unused >> unused;
}

// An integer that sorts as the value does.
INLINE uint order_key(Column column, uint bits) {
    if (column.kind == F32) {
        return bits > SIGN ? ~bits : bits | SIGN;
    }
    return column.kind < U32 ? bits ^ SIGN : bits;
}

INLINE bool is_shown(Column column, uint bits) {
    bool is_finite = column.kind != F32 || (bits & 0x7f800000u) != 0x7f800000u;
    return is_finite && (!column.is_log || order_key(column, bits) > order_key(column, 0u));
}

// Half the way from the origin to a value, so that it cannot overflow. The large parts cancel
// exactly, and as integers where they can, since a float would round a 32-bit integer.
INLINE float half_offset(Column column, uint bits) {
    if (column.is_log) {
        // A subnormal float may be flushed to zero, but its bits count steps of 2^-149.
        bool is_float = column.kind == F32, is_subnormal = is_float && bits < 0x00800000u;
        uint normal = is_float && !is_subnormal ? bits : as_uint((float)bits);
        int exponent = (int)(normal >> 23) - (is_subnormal ? 276 : 127);
        float rest = log2(as_float((normal & 0x007fffffu) | 0x3f800000u));
        return 0.5f * (float)(exponent - as_int(column.origin)) + (0.5f * rest - column.origin_rest);
    }
    if (column.kind == F32) {
        return 0.5f * as_float(bits) - as_float(column.origin) - column.origin_rest;
    }
    uint key = order_key(column, bits), apart = max(key, column.origin) - min(key, column.origin);
    return (key < column.origin ? -0.5f : 0.5f) * (float)apart - column.origin_rest;
}

typedef struct {
    float value;
    bool is_shown;
} Mapped;

INLINE Mapped load(Column column, uint row) {
    uint bits = load_bits(column, row);
    Mapped mapped = {0.0f, is_shown(column, bits)};
    if (mapped.is_shown) {
        mapped.value = clamp(half_offset(column, bits) * column.gain, -FARTHEST, FARTHEST);
    }
    return mapped;
}

typedef struct {
    float2 pixels;
    bool is_shown;
} Position;

INLINE Position load_position(Column across, Column down, uint row) {
    Mapped x = load(across, row), y = load(down, row);
    Position position = {make_float2(x.value, y.value), x.is_shown && y.is_shown};
    return position;
}

// As the rasteriser takes it.
INLINE float2 point_or_gap(Position position) {
    return position.is_shown ? position.pixels : make_float2(MISSING, MISSING);
}
