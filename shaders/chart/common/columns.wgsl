// Reading up to four columns of any element type, and placing their values on an axis.
// A kernel's `params` begin with `columns`.

#import raster/common/grid

// Each vector has a part for each column.
struct Columns {
    // In bytes.
    first: vec4u,
    stride: vec4u,
    // Half the value that maps to zero, as the sum of two floats.
    origin_high: vec4f,
    origin_low: vec4f,
    // What half a unit maps to.
    gain: vec4f,
    // A byte for each: its element type or ABSENT, and LOG.
    kinds: u32,
    // A launch sees the rows that fit in a binding, and counts them from this one.
    first_row: u32,
    rows: u32,
    padding: u32,
}

const ABSENT = 0u;
const F32 = 1u;
const I32 = 2u;
const I16 = 3u;
const U32 = 4u;
const U16 = 5u;
const U8 = 6u;
const LOG = 0x80u;

// Unless it is zero, the host has compiled the launch's `kinds` in.
const KINDS = 0u;

const SIGN = 0x80000000u;
const NAN = 0x7fc00000u;
// No position is farther than this many pixels.
const FARTHEST = 1e30f;

@group(0) @binding(1) var<storage> column0: array<u32>;
@group(0) @binding(2) var<storage> column1: array<u32>;
@group(0) @binding(3) var<storage> column2: array<u32>;
@group(0) @binding(4) var<storage> column3: array<u32>;

fn description(column: u32) -> u32 {
    return select(KINDS, params.columns.kinds, KINDS == 0u) >> (8u * column);
}

fn kind_of(column: u32) -> u32 {
    return description(column) & (LOG - 1u);
}

fn is_log(column: u32) -> bool {
    return (description(column) & LOG) != 0u;
}

fn load_word(column: u32, index: u32) -> u32 {
    switch column {
        case 0u: { return column0[index]; }
        case 1u: { return column1[index]; }
        case 2u: { return column2[index]; }
        default: { return column3[index]; }
    }
}

// A value as the bits of an f32, i32 or u32.
fn load_bits(column: u32, row: u32) -> u32 {
    let kind = kind_of(column);
    if kind == ABSENT {
        return 0u;
    }
    let byte = params.columns.first[column] + row * params.columns.stride[column];
    let bits = load_word(column, byte / 4u) >> (8u * (byte % 4u));
    let unused = select(select(0u, 24u, kind == U8), 16u, kind == I16 || kind == U16);
    return select((bits << unused) >> unused, u32(i32(bits << unused) >> unused), kind == I16);
}

// An integer that sorts as the value does.
fn order_key(column: u32, bits: u32) -> u32 {
    let kind = kind_of(column);
    if kind == F32 {
        return select(bits | SIGN, ~bits, bits > SIGN);
    }
    return select(bits, bits ^ SIGN, kind < U32);
}

// Drivers may assume that floats are finite, so the tests are on the bits.
fn is_shown(column: u32, bits: u32) -> bool {
    let is_finite = kind_of(column) != F32 || (bits & 0x7f800000u) != 0x7f800000u;
    return is_finite && (!is_log(column) || order_key(column, bits) > order_key(column, 0u));
}

// The value, or its logarithm, as the sum of two floats. One would round a 32-bit integer.
fn to_parts(column: u32, bits: u32) -> vec2f {
    let kind = kind_of(column);
    var parts = vec2f(bitcast<f32>(bits), 0.0);
    if kind != F32 {
        let high = bits & ~0xffu;
        parts = vec2f(select(f32(high), f32(i32(high)), kind < U32), f32(bits & 0xffu));
    }
    if !is_log(column) {
        return parts;
    }
    // A subnormal float may be flushed to zero, but its bits count steps of 2^-149.
    let is_subnormal = kind == F32 && bits < 0x00800000u;
    let normal = bitcast<u32>(select(parts.x + parts.y, f32(bits), is_subnormal));
    let exponent = f32(normal >> 23u) - select(127.0, 276.0, is_subnormal);
    return vec2f(exponent, log2(bitcast<f32>((normal & 0x007fffffu) | 0x3f800000u)));
}

struct Mapped {
    value: f32,
    is_shown: bool,
}

fn load(column: u32, row: u32) -> Mapped {
    let bits = load_bits(column, row);
    if !is_shown(column, bits) {
        return Mapped();
    }
    // Halves cannot overflow, and near the origin both differences are exact.
    let half = 0.5 * to_parts(column, bits);
    let offset = (half.x - params.columns.origin_high[column]) + (half.y - params.columns.origin_low[column]);
    return Mapped(clamp(offset * params.columns.gain[column], -FARTHEST, FARTHEST), true);
}

struct Position {
    pixels: vec2f,
    is_shown: bool,
}

// x and y are the first two columns.
fn load_position(row: u32) -> Position {
    let x = load(0u, row);
    let y = load(1u, row);
    return Position(vec2f(x.value, y.value), x.is_shown && y.is_shown);
}

// As the rasteriser takes it.
fn position_bits(position: Position) -> vec2u {
    return select(vec2u(NAN), bitcast<vec2u>(position.pixels), position.is_shown);
}
