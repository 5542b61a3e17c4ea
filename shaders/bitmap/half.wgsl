// Exact conversion between half and full floats, without the shader-f16 feature.
//
// The built-in functions are the fast way, but drivers differ in how they round and in what they
// make of subnormals, infinities and NaN. So they only get values that leave them no choice.

// Set where a probe found the built-in functions exact, but for which NaN they give.
const EXACT_BUILT_INS = 0u;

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

// Whether any of four half floats is NaN. Fast math would fold a test on floats away.
fn has_nan(pairs: vec2u) -> bool {
    return any_marked(reaches(pairs & vec2(0x7fff7fffu), HALF_INFINITY + 1u));
}

// Each lane of `halves` has a half float in its low 16 bits.
fn pairs_of(halves: vec4u) -> vec2u {
    return halves.xz | (halves.yw << vec2(16u));
}

fn unpack_halves(halves: vec4u) -> vec4f {
    let pairs = pairs_of(halves);
    return vec4(unpack2x16float(pairs.x), unpack2x16float(pairs.y));
}

fn pack_pairs(value: vec4f) -> vec2u {
    return vec2(pack2x16float(value.xy), pack2x16float(value.zw));
}

fn halves_of(pairs: vec2u) -> vec4u {
    return vec4(pairs.x & 0xffffu, pairs.x >> 16u, pairs.y & 0xffffu, pairs.y >> 16u);
}

fn from_halves(halves: vec4u) -> vec4f {
    var value = unpack_halves(halves);
    let sizes = pairs_of(halves) & vec2(0x7fff7fffu);
    let unusual = (reaches(sizes, 1u) & ~reaches(sizes, HALF_MIN_NORMAL)) | reaches(sizes, HALF_INFINITY);
    if select(any_marked(unusual), has_nan(pairs_of(halves)), EXACT_BUILT_INS != 0u) {
        value = from_any_halves(halves);
    }
    return value;
}

// Sets the top bit of each 16 whose other 15 are at least `limit`.
fn reaches(sizes: vec2u, limit: u32) -> vec2u {
    return sizes + (0x8000u - limit) * 0x10001u;
}

fn any_marked(marks: vec2u) -> bool {
    return ((marks.x | marks.y) & 0x80008000u) != 0u;
}

fn from_any_halves(halves: vec4u) -> vec4f {
    let size = halves & vec4(0x7fffu);
    var bits = (size << vec4(13u)) + select(vec4(REBIAS), vec4(2u * REBIAS), size >= vec4(HALF_INFINITY));
    bits = select(bits, bitcast<vec4u>(vec4f(size) * 0x1p-24f), size < vec4(HALF_MIN_NORMAL));
    return bitcast<vec4f>(bits | ((halves ^ size) << vec4(16u)));
}

// Rounds ties to even. A NaN keeps as much of its payload as fits.
fn to_halves(value: vec4f) -> vec4u {
    let bits = bitcast<vec4u>(value);
    let rounded = select(bitcast<vec4f>(round_to_half_precision(bits)), value, EXACT_BUILT_INS != 0u);
    var pairs = pack_pairs(rounded);
    // Doubling drops the sign, and zero wraps around.
    let is_unusual = any((2u * bits - 1u < vec4(2u * NORMAL_START - 1u)) | (2u * bits >= vec4(2u * NORMAL_END)));
    if select(is_unusual, has_nan(pairs), EXACT_BUILT_INS != 0u) {
        pairs = pairs_of(to_any_halves(value));
    }
    return halves_of(pairs);
}

fn round_to_half_precision(bits: vec4u) -> vec4u {
    return (bits + 0xfffu + ((bits >> vec4(13u)) & vec4(1u))) & vec4(~0x1fffu);
}

fn to_any_halves(value: vec4f) -> vec4u {
    let bits = bitcast<vec4u>(value);
    let size = bits & vec4(~SIGN);
    var halves = (round_to_half_precision(size) - REBIAS) >> vec4(13u);
    halves = select(halves, vec4u(round(bitcast<vec4f>(size) * 0x1p24f)), size < vec4(NORMAL_START));
    halves = select(halves, vec4(HALF_INFINITY), size >= vec4(NORMAL_END));
    halves |= select(vec4(0u), max((size >> vec4(13u)) & vec4(0x3ffu), vec4(1u)), is_nan(value));
    return halves | ((bits ^ size) >> vec4(16u));
}
