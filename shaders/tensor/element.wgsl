// Elements of any type but f64, as their bits in two words with the low one first.
// `src/tensor/dtype.rs` defines the conversions.

#import bitmap/half

// The low two bits of a type are the logarithm of its size. Signed integers follow unsigned ones.
const U8 = 0u;
const I8 = 4u;
const F16 = 9u;
const F32 = 10u;
const BF16 = 13u;
const BOOL = 16u;

const INPUT = 10u;
const OUTPUT = 10u;

fn bit_count(dtype: u32) -> u32 {
    return 8u << (dtype % 4u);
}

fn is_float(dtype: u32) -> bool {
    return dtype >= F16 && dtype <= BF16;
}

fn is_signed(dtype: u32) -> bool {
    return dtype / 4u == I8 / 4u;
}

// The lowest 1 to 64 bits.
fn low_bits(count: u32) -> vec2u {
    if count > 32u {
        return vec2(~0u, ~0u >> (64u - count));
    }
    return vec2(~0u >> (32u - count), 0u);
}

fn add_wide(a: vec2u, b: vec2u) -> vec2u {
    let low = a.x + b.x;
    return vec2(low, a.y + b.y + u32(low < a.x));
}

fn negate_wide(a: vec2u) -> vec2u {
    return add_wide(~a, vec2(1u, 0u));
}

fn sign_bit(dtype: u32) -> vec2u {
    return select(vec2u(), low_bits(bit_count(dtype)) ^ low_bits(bit_count(dtype) - 1u), is_signed(dtype));
}

// An integer with its sign extended.
fn widen(bits: vec2u, dtype: u32) -> vec2u {
    return add_wide(bits ^ sign_bit(dtype), negate_wide(sign_bit(dtype)));
}

fn to_float(bits: vec2u, dtype: u32) -> f32 {
    if dtype == F16 {
        return from_halves(vec4(bits.x)).x;
    }
    if is_float(dtype) {
        return bitcast<f32>(bits.x << (32u - bit_count(dtype)));
    }
    let is_negative = any((bits & sign_bit(dtype)) != vec2u());
    let size = select(bits, negate_wide(widen(bits, dtype)), is_negative);
    return select(1.0, -1.0, is_negative) * (f32(size.y) * 0x1p32f + f32(size.x));
}

fn from_float(value: f32, dtype: u32) -> vec2u {
    let bits = bitcast<u32>(value);
    let is_number = (bits & ~SIGN) <= INFINITY;
    if dtype == F32 {
        return vec2(bits, 0u);
    }
    if dtype == F16 {
        return vec2(to_halves(vec4(value)).x, 0u);
    }
    if dtype == BF16 {
        return vec2(select(bits | 0x400000u, bits + 0x7fffu + ((bits >> 16u) & 1u), is_number) >> 16u, 0u);
    }
    if dtype == BOOL {
        return vec2(u32((bits & ~SIGN) != 0u), 0u);
    }
    let is_negative = bits >= SIGN;
    if !is_number || (is_negative && !is_signed(dtype)) {
        return vec2u();
    }
    let digits = bit_count(dtype) - u32(is_signed(dtype));
    let size = round(abs(value));
    if bitcast<u32>(size) >= (127u + digits) << 23u {
        return select(low_bits(digits), ~low_bits(digits), is_negative);
    }
    let high = floor(size * 0x1p-32f);
    let whole = vec2(u32(size - high * 0x1p32f), u32(high));
    return select(whole, negate_wide(whole), is_negative);
}

// The word that an element begins in.
fn word_of(index: u32, dtype: u32) -> u32 {
    return (index << (dtype % 4u)) / 4u;
}

// And the bit.
fn shift_of(index: u32, dtype: u32) -> u32 {
    return ((index << (dtype % 4u)) & 3u) * 8u;
}
