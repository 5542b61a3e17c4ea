// A thread for each position of a line: two positions of its steps, or of the outline of what lies
// above it. `src/chart/geometry/reshape.rs` explains the fields.

#import chart/common/polyline
#import raster/common/grid

const MAKES_OUTLINE = 0u;
// An outline closes along this height, outside the area.
const OUTLINE_TOP = -8f;

struct Params {
    rows: u32,
    first: u32,
    is_reversed: u32,
    share: f32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(2) var<storage, read_write> pairs: array<vec4u>;

fn x_or(row: u32, otherwise: f32) -> f32 {
    if has_point(row) {
        return point_at(row).x;
    }
    return otherwise;
}

// Exact at both ends.
fn between(start: f32, end: f32) -> f32 {
    return start * (1.0 - params.share) + end * params.share;
}

@compute @workgroup_size(THREADS)
fn main(
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
) {
    // An outline also has the gaps before the first row and after the last.
    let count = params.rows + 2u * MAKES_OUTLINE;
    for (var index = first_block(group) + thread; index < count; index += stride(groups)) {
        let row = index - MAKES_OUTLINE;
        var pair = vec4u(0x7fc00000u);
        if has_point(row) {
            let at = point_at(row);
            let tread = vec4f(between(x_or(row - 1u, at.x), at.x), at.y, between(at.x, x_or(row + 1u, at.x)), at.y);
            pair = bitcast<vec4u>(select(tread, at.xyxy, MAKES_OUTLINE != 0u));
        } else if MAKES_OUTLINE != 0u {
            pair = bitcast<vec4u>(vec4f(x_or(row - 1u, 0.0), OUTLINE_TOP, x_or(row + 1u, 0.0), OUTLINE_TOP));
        }
        let is_reversed = params.is_reversed != 0u;
        pairs[params.first + select(index, count - 1u - index, is_reversed)] = select(pair, pair.zwxy, is_reversed);
    }
}
