// One step of a filter. `src/raster/filter/step.rs` explains the fields.

const LOAD = 0u;
const CONVERT = 1u;
const OFFSET = 2u;
const FLOOD = 3u;
const MATRIX = 4u;
const TRANSFER = 5u;
const BLEND = 6u;
const ARITHMETIC = 7u;
const GAUSSIAN = 8u;
const BOX = 9u;

const GAMMA = 0u;
const TABLE = 1u;
const DISCRETE = 2u;

const THREADS = 256u;

struct FilterStep {
    values: mat4x4f,
    terms: vec4f,
    crop: vec4i,
    size: vec2i,
    op: u32,
    mode: u32,
    inputs: vec2u,
    output: u32,
    padding: u32,
}

@group(0) @binding(0) var<uniform> params: FilterStep;
// Pictures of `params.size`, one after another: premultiplied, 16 bits a channel.
@group(0) @binding(1) var<storage, read_write> planes: array<vec2u>;
// Running sums of one plane along its rows or columns.
@group(0) @binding(2) var<storage, read_write> sums: array<vec4u>;

fn texel_index(plane: u32, at: vec2i) -> u32 {
    return (plane * u32(params.size.y) + u32(at.y)) * u32(params.size.x) + u32(at.x);
}

// The levels of a texel. Outside the plane there is nothing.
fn load_levels(plane: u32, at: vec2i) -> vec4u {
    if any(at < vec2i()) || any(at >= params.size) {
        return vec4u();
    }
    let words = planes[texel_index(plane, at)];
    return (words.xxyy >> vec4u(0u, 16u, 0u, 16u)) & vec4u(0xffffu);
}

// A unit step along the axis of a blur.
fn blur_axis() -> vec2i {
    return select(vec2i(1i, 0i), vec2i(0i, 1i), params.mode == 1u);
}
