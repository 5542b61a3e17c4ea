// Four unsigned integers of any width, as digits with room to spare.
//
// A digit has DIGIT_BITS bits after `carried` and may fill its word before, so sums, products with
// a weight and scans all go digit by digit. The top digit holds whatever is left.

const DIGITS = 2u;
const DIGIT_BITS = 15u;
const DIGIT_MASK = (1u << DIGIT_BITS) - 1u;

alias Wide = array<vec4u, DIGITS>;

fn carried(number: Wide) -> Wide {
    var digits = number;
    for (var i = 1u; i < DIGITS; i++) {
        digits[i] += digits[i - 1u] >> vec4(DIGIT_BITS);
        digits[i - 1u] &= vec4(DIGIT_MASK);
    }
    return digits;
}

fn widen(number: vec4u) -> Wide {
    var digits = Wide();
    digits[0] = number;
    return carried(digits);
}

fn multiply_add(sum: Wide, number: Wide, factor: vec4u) -> Wide {
    var digits = sum;
    for (var i = 0u; i < DIGITS; i++) {
        digits[i] += number[i] * factor;
    }
    return digits;
}

// The product of a carried number and any 32-bit one.
fn wide_product(number: Wide, factor: vec4u) -> Wide {
    var product = Wide();
    for (var i = 31u / DIGIT_BITS + 1u; i > 0u; i--) {
        let shifted = multiply_add(Wide(), product, vec4(1u << DIGIT_BITS));
        let digit = (factor >> vec4((i - 1u) * DIGIT_BITS)) & vec4(DIGIT_MASK);
        product = carried(multiply_add(shifted, number, digit));
    }
    return product;
}

// Both must be carried.
fn is_at_least(a: Wide, b: Wide) -> vec4<bool> {
    var result = vec4(true);
    for (var i = 0u; i < DIGITS; i++) {
        result = select(a[i] > b[i], result, a[i] == b[i]);
    }
    return result;
}

fn approximate(number: Wide) -> vec4f {
    var value = vec4f(number[DIGITS - 1u]);
    for (var i = DIGITS - 1u; i > 0u; i--) {
        value = value * f32(1u << DIGIT_BITS) + vec4f(number[i - 1u]);
    }
    return value;
}

// The lowest 32 bits.
fn wrapped(number: Wide) -> vec4u {
    var value = number[DIGITS - 1u];
    for (var i = DIGITS - 1u; i > 0u; i--) {
        value = (value << vec4(DIGIT_BITS)) + number[i - 1u];
    }
    return value;
}

fn alpha_lanes(number: Wide) -> Wide {
    var digits = number;
    for (var i = 0u; i < DIGITS; i++) {
        digits[i] = digits[i].wwww;
    }
    return digits;
}
