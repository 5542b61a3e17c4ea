// Four unsigned integers of any width, as digits with room to spare.
//
// A digit has DIGIT_BITS bits after `carried` and may fill its word before, so sums, products with
// a weight and scans all go digit by digit. The top digit holds whatever is left.

#ifndef DIGITS
#define DIGITS 2u
#define DIGIT_BITS 15u
#endif
#define DIGIT_MASK ((1u << DIGIT_BITS) - 1u)

#define EACH_DIGIT(i) UNROLL for (uint i = 0; i < DIGITS; i++)

typedef struct {
    uint4 digits[DIGITS];
} Wide;

INLINE uint4 in_all_lanes(uint value) {
    return make_uint4(value, value, value, value);
}

INLINE Wide carried(Wide number) {
    UNROLL for (uint i = 1; i < DIGITS; i++) {
        number.digits[i] += number.digits[i - 1u] >> DIGIT_BITS;
        number.digits[i - 1u] &= DIGIT_MASK;
    }
    return number;
}

INLINE Wide widen(uint4 number) {
    Wide wide;
    EACH_DIGIT(i) {
        wide.digits[i] = i == 0u ? number : in_all_lanes(0u);
    }
    return carried(wide);
}

INLINE Wide wide_zero(void) {
    return widen(in_all_lanes(0u));
}

INLINE Wide multiply_add(Wide sum, Wide number, uint4 factor) {
    EACH_DIGIT(i) {
        sum.digits[i] += number.digits[i] * factor;
    }
    return sum;
}

// The product of a carried number and any 32-bit one.
INLINE Wide wide_product(Wide number, uint4 factor) {
    Wide product = wide_zero();
    UNROLL for (int shift = 31 / DIGIT_BITS * DIGIT_BITS; shift >= 0; shift -= DIGIT_BITS) {
        Wide shifted = multiply_add(wide_zero(), product, in_all_lanes(1u << DIGIT_BITS));
        product = carried(multiply_add(shifted, number, factor >> (uint)shift & DIGIT_MASK));
    }
    return product;
}

// One in each colour lane where `a` is at least `b`. Both must be carried.
INLINE uint4 is_at_least(Wide a, Wide b) {
    uint4 result = in_all_lanes(1u);
    EACH_DIGIT(i) {
        uint4 p = a.digits[i], q = b.digits[i];
        result = make_uint4(p.x == q.x ? result.x : p.x > q.x, p.y == q.y ? result.y : p.y > q.y,
                             p.z == q.z ? result.z : p.z > q.z, 0u);
    }
    return result;
}

INLINE float4 approximate(Wide number) {
    float4 value = convert_float4(number.digits[DIGITS - 1u]);
    UNROLL for (uint i = DIGITS - 1u; i > 0u; i--) {
        value = value * (float)(1u << DIGIT_BITS) + convert_float4(number.digits[i - 1u]);
    }
    return value;
}

// The lowest 32 bits.
INLINE uint4 wrapped(Wide number) {
    uint4 value = number.digits[DIGITS - 1u];
    UNROLL for (uint i = DIGITS - 1u; i > 0u; i--) {
        value = (value << DIGIT_BITS) + number.digits[i - 1u];
    }
    return value;
}

INLINE Wide alpha_lanes(Wide number) {
    EACH_DIGIT(i) {
        number.digits[i] = in_all_lanes(number.digits[i].w);
    }
    return number;
}
