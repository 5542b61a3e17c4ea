// Reading up to four columns of any element type, and placing their values on an axis.
// A kernel's `params` begin with `columns`.

#import raster/common/grid

// Each vector has a part for each column.
struct Columns {
    // In bytes.
    first: vec4u,
    stride: vec4u,
    // Near the value that maps to zero: the bits of half of it as a float, an integer's order key,
    // or the whole part of a logarithm.
    origin: vec4u,
    // Half of what that leaves out.
    origin_rest: vec4f,
    // What half a unit maps to.
    gain: vec4f,
    // A byte for each: its element type or ABSENT, and LOG.
    kinds: u32,
    // A launch sees the rows that fit in a binding, and counts them from this one.
    first_row: u32,
    rows: u32,
    // Always zero, which no compiler can know.
    zero: u32,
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

// Keeps fast math from regrouping a difference with what is subtracted next.
fn ungrouped(value: f32) -> f32 {
    return bitcast<f32>(bitcast<u32>(value) | params.columns.zero);
}

// The exponent of a positive value, and the logarithm of its mantissa.
struct Logarithm {
    whole: i32,
    rest: f32,
}

fn logarithm(column: u32, bits: u32) -> Logarithm {
    let is_float = kind_of(column) == F32;
    // A subnormal float may be flushed to zero, but its bits count steps of 2^-149.
    let is_subnormal = is_float && bits < 0x00800000u;
    let normal = select(bitcast<u32>(f32(bits)), bits, is_float && !is_subnormal);
    let mantissa = bitcast<f32>((normal & 0x007fffffu) | 0x3f800000u);
    return Logarithm(i32(normal >> 23u) - select(127i, 276i, is_subnormal), log2(mantissa));
}

// Half the way from the origin to a value, so that it cannot overflow. The large parts cancel
// exactly, and as integers where they can, since a float would round a 32-bit integer.
fn half_offset(column: u32, bits: u32) -> f32 {
    let origin = params.columns.origin[column];
    let rest = params.columns.origin_rest[column];
    if is_log(column) {
        let parts = logarithm(column, bits);
        return 0.5 * f32(parts.whole - i32(origin)) + (0.5 * parts.rest - rest);
    }
    if kind_of(column) == F32 {
        return ungrouped(0.5 * bitcast<f32>(bits) - bitcast<f32>(origin)) - rest;
    }
    let key = order_key(column, bits);
    return select(0.5, -0.5, key < origin) * f32(max(key, origin) - min(key, origin)) - rest;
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
    return Mapped(clamp(half_offset(column, bits) * params.columns.gain[column], -FARTHEST, FARTHEST), true);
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
