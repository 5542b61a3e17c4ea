// A thread for each pixel of filled contours: the mean colour of the bands under its samples.
// `tables` has the place in the grid of each column and each row of samples, or -1.

#import chart/common/squares
#import chart/common/texel

const SAMPLES_ACROSS = 3u;

// For what lies below the first level, and then above each.
@group(0) @binding(6) var<storage> colors: array<u32>;
@group(0) @binding(7) var<storage, read_write> texels: array<vec2u>;

// Whether a point of the unit square is on the high side of the very segments that lines would show.
fn is_above(values: vec4f, level: f32, at: vec2f) -> bool {
    var are_all = true;
    var is_any = false;
    for (var sides = falling_sides(values, level); sides != 0u; sides &= sides - 1u) {
        let ends = segment_from(values, level, firstTrailingBit(sides));
        let turn = determinant(mat2x2f(ends.zw - ends.xy, at - ends.xy));
        // A segment with no length cuts off a corner that is right at the level.
        are_all &= turn > 0.0;
        is_any |= turn > 0.0;
    }
    return select(is_any, are_all, is_middle_high(values, level));
}

fn color_at(place: vec2f) -> vec4f {
    if any(place < vec2f()) {
        return vec4f();
    }
    let node = min(vec2u(place), params.nodes - 2u);
    let square = load_square(node);
    var band = square.levels.x;
    for (var level = square.levels.x; level < square.levels.y; level++) {
        band += u32(is_above(square.values, tables[level], place - vec2f(node)));
    }
    return select(vec4f(), unpack4x8unorm(colors[band]), square.is_shown);
}

@compute @workgroup_size(THREADS)
fn main(
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
) {
    let size = params.size;
    for (var pixel = first_block(group) + thread; pixel < size.x * size.y; pixel += stride(groups)) {
        let first = params.levels + SAMPLES_ACROSS * vec2u(pixel % size.x, size.x + pixel / size.x);
        var sum = vec4f();
        for (var index = 0u; index < SAMPLES_ACROSS * SAMPLES_ACROSS; index++) {
            sum += color_at(vec2f(tables[first.x + index % SAMPLES_ACROSS], tables[first.y + index / SAMPLES_ACROSS]));
        }
        let mean = sum / f32(SAMPLES_ACROSS * SAMPLES_ACROSS);
        texels[pixel] = pack_texel(mean);
    }
}
