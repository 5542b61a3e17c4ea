// What the host hands over. `src/raster/records.rs` explains each field, and a test compares the two.

const NONE = 0xffffffffu;

// Positions are fixed point, with this many steps to a pixel.
const SUBPIXEL_BITS = 11u;
const PIXEL = 1i << SUBPIXEL_BITS;
// The side of a tile, in pixels and in fixed point.
const TILE = 16u;
const SPAN_BITS = 15u;
const SPAN = 1i << SPAN_BITS;
// The sum of marks over a pixel that one contour covers whole.
const FULL = 65536i;
// How far an edge may stray from its curve, in pixels.
const TOLERANCE = 0.1f;

struct Params {
    view: vec4f,
    inverse_view: vec4f,
    background: vec4f,
    shift: vec2i,
    size: vec2u,
    tiles: vec2u,
    range: vec2u,
    items: u32,
    segments: u32,
    heads: u32,
    instances: u32,
    series: u32,
    first_instance: u32,
    first_header: u32,
    window_bits: u32,
    bucket_bits: u32,
    item_team: u32,
    segment_team: u32,
    options: u32,
}

@group(0) @binding(0) var<uniform> params: Params;

const STRAIGHT_ALPHA = 0x1u;
const SPLITS_TILES = 0x4u;
const SPLITS_PAIRS = 0x8u;

struct Instance {
    matrix: vec4f,
    limit: vec4f,
    offset: vec2f,
    first_item: u32,
    first_head: u32,
    block: u32,
    first_draw: u32,
    first_shape: u32,
    shapes: u32,
    first_brush: u32,
    depth: u32,
    series: u32,
    heads: u32,
}

struct BlockHeader {
    draws: u32,
    brushes: u32,
    shapes: u32,
    shape_heads: u32,
    segments: u32,
    points: u32,
    pictures: u32,
    stops: u32,
}

const OPAQUE_PICTURE = 0x40000000u;

const EVEN_ODD = 0x1u;
const ALIASED = 0x2u;
const INVERTED = 0x4u;
const BRUSH = 0x8u;
const OCCLUDES = 0x10u;
const PUSH = 0x20u;
const POP = 0x40u;
const CLIP = 0x80u;
const MASK = 0x100u;
const TRANSFORMED = 0x200u;
const JOIN_SHIFT = 10u;
const START_CAP_SHIFT = 12u;
const END_CAP_SHIFT = 14u;
const STROKED = 0x10000u;
const NON_SCALING = 0x20000u;
const DEPTH_SHIFT = 20u;

const SOURCE_OVER = 0x300u;
const ALPHA_MASK = 0u;
const LINEAR_LUMINANCE_MASK = 2u;

// Joins and caps, two bits each. A butt cap is a bevel between a direction and its opposite.
const BEVEL = 0u;
const ROUND = 1u;
const MITER = 2u;
const SQUARE = 3u;

struct Draw {
    color: vec4f,
    bounds: vec4f,
    matrix: vec4f,
    style: u32,
    link: u32,
    miter_limit: f32,
    mode: u32,
}

struct Shape {
    offset: vec2f,
    draw: u32,
    first_segment: u32,
}

const CUBIC = 0x1u;
const FIRST = 0x2u;
const LAST = 0x4u;
const OPEN = 0x8u;
const FLAG_BITS = 4u;

struct Segment {
    point_and_flags: u32,
    span: u32,
}

const SHAPES = 0u;
const POLYLINE = 1u;
const LINKS = 2u;

struct Series {
    matrix: vec4f,
    shape_bounds: vec4f,
    offset: vec2f,
    reach: f32,
    kind: u32,
    block: u32,
    draw: u32,
    first_item: u32,
    first_head: u32,
    first_segment: u32,
    shape_heads: u32,
    points: u32,
    positions: u32,
    sizes: u32,
    colors: u32,
    axes: u32,
    padding: u32,
}

const LINEAR = 0u;
const RADIAL = 1u;
const SWEEP = 2u;
const BLURRED_BOX = 3u;
const IMAGE = 4u;
const SURFACE = 5u;
const REPEAT = 1u;
const REFLECT = 2u;
const NEAREST = 0u;
const CUBIC_SAMPLING = 2u;
const STRAIGHT_STOPS = 1u;

struct Brush {
    matrix: vec4f,
    shape: vec4f,
    offset: vec2f,
    kind: u32,
    extend: u32,
    first: u32,
    stops: u32,
    mode: u32,
    padding: u32,
}

struct Stop {
    red: f32,
    green: f32,
    blue: f32,
    alpha: f32,
    offset: f32,
}

fn as_matrix(columns: vec4f) -> mat2x2f {
    return mat2x2f(columns.xy, columns.zw);
}
