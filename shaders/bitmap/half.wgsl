// Exact conversion between half and full floats, without the shader-f16 feature.
//
// The built-in functions are the fast way, but drivers differ in how they round and in what they
// make of subnormals, infinities and NaN. So they only get values that leave them no choice.

const SIGN = 0x80000000u;
const INFINITY = 0x7f800000u;
const HALF_INFINITY = 0x7c00u;
const HALF_MIN_NORMAL = 0x400u;
// The bits of 2⁻¹⁴, the smallest normal half, and of 65520, which rounds to infinity.
const NORMAL_START = 0x38800000u;
const NORMAL_END = 0x477ff000u;
// The difference between the two exponent biases, in place.
const REBIAS = 112u << 23u;

fn is_nan(value: vec4f) -> vec4<bool> {
    return (bitcast<vec4u>(value) & vec4(~SIGN)) > vec4(INFINITY);
}

// Each lane of `halves` has a half float in its low 16 bits.
fn from_halves(halves: vec4u) -> vec4f {
    let size = halves & vec4(0x7fffu);
    let is_subnormal = size - 1u < vec4(HALF_MIN_NORMAL - 1u);
    let is_special = size >= vec4(HALF_INFINITY);
    if !any(is_subnormal | is_special) {
        return vec4(unpack2x16float(halves.x).x, unpack2x16float(halves.y).x, unpack2x16float(halves.z).x, unpack2x16float(halves.w).x);
    }
    var bits = (size << vec4(13u)) + select(vec4(REBIAS), vec4(2u * REBIAS), is_special);
    bits = select(bits, bitcast<vec4u>(vec4f(size) * 0x1p-24f), size < vec4(HALF_MIN_NORMAL));
    return bitcast<vec4f>(bits | ((halves ^ size) << vec4(16u)));
}

// Rounds ties to even. A NaN keeps as much of its payload as fits.
fn to_halves(value: vec4f) -> vec4u {
    let bits = bitcast<vec4u>(value);
    let size = bits & vec4(~SIGN);
    let rounded = (bits + 0xfffu + ((bits >> vec4(13u)) & vec4(1u))) & vec4(~0x1fffu);
    let is_subnormal = size - 1u < vec4(NORMAL_START - 1u);
    let is_special = size >= vec4(NORMAL_END);
    if !any(is_subnormal | is_special) {
        let exact = bitcast<vec4f>(rounded);
        let pairs = vec2(pack2x16float(exact.xy), pack2x16float(exact.zw));
        return vec4(pairs.x & 0xffffu, pairs.x >> 16u, pairs.y & 0xffffu, pairs.y >> 16u);
    }
    var halves = ((rounded & vec4(~SIGN)) - REBIAS) >> vec4(13u);
    halves = select(halves, vec4u(round(bitcast<vec4f>(size) * 0x1p24f)), size < vec4(NORMAL_START));
    halves = select(halves, vec4(HALF_INFINITY), is_special);
    halves |= select(vec4(0u), max((size >> vec4(13u)) & vec4(0x3ffu), vec4(1u)), is_nan(value));
    return halves | ((bits ^ size) >> vec4(16u));
}
