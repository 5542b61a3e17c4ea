// Columns of u64, i64 or f64, as two words with the low one first. All arithmetic on them is on
// integers, since few devices have 64-bit floats.

#import raster/common/grid

const U64 = 3u;
const I64 = 7u;
const F64 = 11u;
const INPUT = 11u;

// The greatest high word of the keys with their bits flipped, and of the keys themselves.
const HIGH_WORDS = 0u;
// After those, the greatest low word that goes with each.
const LOW_WORDS = 1u;
// For each row, its distance from the origin in units, as an f32.
const ANCHOR = 2u;
// For each row, how many of `starts` are at or below its key.
const RANK = 3u;
const PHASE = 0u;

const SIGN = 0x80000000u;
const NAN = 0x7fc00000u;
const FARTHEST = 1e30f;

struct WideParams {
    // Of the values that can be shown.
    least_key: vec2u,
    greatest_key: vec2u,
    // The bits of an f64.
    origin: vec2u,
    first: u32,
    rows: u32,
    is_log: u32,
    unit_exponent: i32,
    // The origin of logarithms.
    log_whole: i32,
    log_rest: f32,
    starts: u32,
    padding: u32,
}

@group(0) @binding(0) var<uniform> params: WideParams;
@group(0) @binding(1) var<storage> input: array<vec2u>;
@group(0) @binding(2) var<storage> starts: array<vec2u>;
@group(0) @binding(3) var<storage, read_write> results: array<atomic<u32>>;

fn is_below(a: vec2u, b: vec2u) -> bool {
    return select(a.y < b.y, a.x < b.x, a.y == b.y);
}

fn add(a: vec2u, b: vec2u) -> vec2u {
    return a + b + vec2(0u, u32(a.x + b.x < a.x));
}

fn negate(a: vec2u) -> vec2u {
    return add(~a, vec2(1u, 0u));
}

// By any count.
fn shift_right(a: vec2u, count: u32) -> vec2u {
    let words = select(select(a, vec2(a.y, 0u), count >= 32u), vec2u(), count >= 64u);
    return (words >> vec2(count & 31u)) | vec2((words.y << 1u) << (~count & 31u), 0u);
}

// By less than 64.
fn shift_left(a: vec2u, count: u32) -> vec2u {
    let words = select(a, vec2(0u, a.x), count >= 32u);
    return (words << vec2(count & 31u)) | vec2(0u, (words.x >> 1u) >> (~count & 31u));
}

// An integer that sorts as the value does.
fn order_key(bits: vec2u) -> vec2u {
    return select(bits ^ vec2(0u, select(SIGN, 0u, INPUT == U64)), ~bits, INPUT == F64 && bits.y >= SIGN);
}

// `digits` times two to the power of `exponent` - 62. Their highest bit is bit 62, unless they are zero.
struct Number {
    digits: vec2u,
    exponent: i32,
    is_negative: bool,
}

fn normalized(digits: vec2u, last_place: i32, is_negative: bool) -> Number {
    if all(digits == vec2u()) {
        return Number(digits, -4096i, false);
    }
    let highest = select(firstLeadingBit(digits.x), firstLeadingBit(digits.y) + 32u, digits.y != 0u);
    return Number(shift_right(shift_left(digits, 63u - highest), 1u), last_place + i32(highest), is_negative);
}

fn decode(bits: vec2u, dtype: u32) -> Number {
    let is_negative = dtype != U64 && bits.y >= SIGN;
    if dtype != F64 {
        return normalized(select(bits, negate(bits), is_negative), 0i, is_negative);
    }
    let field = (bits.y >> 20u) & 0x7ffu;
    return normalized(vec2(bits.x, (bits.y & 0xfffffu) | (min(field, 1u) << 20u)), i32(max(field, 1u)) - 1075i, is_negative);
}

fn subtract(a: Number, b: Number) -> Number {
    let exponent = max(a.exponent, b.exponent);
    let left = shift_right(a.digits, u32(exponent - a.exponent));
    let right = shift_right(b.digits, u32(exponent - b.exponent));
    let are_alike = a.is_negative == b.is_negative;
    let crosses_zero = are_alike && is_below(left, right);
    let digits = add(left, select(right, negate(right), are_alike));
    return normalized(select(digits, negate(digits), crosses_zero), exponent - 62i, a.is_negative != crosses_zero);
}

// From 1 to 2, or zero.
fn mantissa(number: Number) -> f32 {
    return f32(number.digits.y) * 0x1p-30f;
}

fn power_of_two(exponent: i32) -> f32 {
    return bitcast<f32>(u32(clamp(exponent, -127i, 100i) + 127i) << 23u);
}

fn anchored(bits: vec2u) -> f32 {
    let value = decode(bits, INPUT);
    if params.is_log != 0u {
        let distance = f32(value.exponent - params.log_whole) + (log2(mantissa(value)) - params.log_rest);
        return distance * power_of_two(-params.unit_exponent);
    }
    let distance = subtract(value, decode(params.origin, F64));
    let size = mantissa(distance) * power_of_two(distance.exponent - params.unit_exponent);
    return select(1.0, -1.0, distance.is_negative) * min(size, FARTHEST);
}

fn rank(key: vec2u) -> u32 {
    var low = 0u;
    for (var high = params.starts; low < high;) {
        let middle = (low + high) / 2u;
        if is_below(key, starts[middle]) { high = middle; } else { low = middle + 1u; }
    }
    return low;
}

@compute @workgroup_size(THREADS)
fn main(
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
) {
    var high_words = vec2u();
    if PHASE == LOW_WORDS {
        high_words = vec2(atomicLoad(&results[0]), atomicLoad(&results[1]));
    }
    var greatest = vec2u();
    for (var row = first_block(group) + thread; row < params.rows; row += stride(groups)) {
        let bits = input[params.first + row];
        let key = order_key(bits);
        let is_shown = !is_below(key, params.least_key) && !is_below(params.greatest_key, key);
        if PHASE == ANCHOR {
            atomicStore(&results[row], select(NAN, bitcast<u32>(anchored(bits)), is_shown));
        } else if PHASE == RANK {
            atomicStore(&results[row], select(0u, rank(key), is_shown));
        } else if is_shown {
            let low_words = select(vec2u(), vec2(~key.x, key.x), vec2(~key.y, key.y) == high_words);
            greatest = max(greatest, select(vec2(~key.y, key.y), low_words, PHASE == LOW_WORDS));
        }
    }
    if PHASE <= LOW_WORDS {
        atomicMax(&results[2u * PHASE], greatest.x);
        atomicMax(&results[2u * PHASE + 1u], greatest.y);
    }
}
