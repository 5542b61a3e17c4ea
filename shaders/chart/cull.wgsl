// A thread for each marker of one window of rows. It drops those that later windows hide, and adds
// what the rest hide to the depth of each pixel.
// `src/chart/geometry/cull.rs` explains the method and the fields.

#import chart/common/point
#import raster/common/grid

const HAS_COLORS = 1u;

// A unit of optical depth halves the light that comes through, and is counted in this many steps.
const DEPTH_STEPS = 16f;
const MAX_REACH = 16f;
const HALF_DIAGONAL = 0.71f;
const TOLERANCE = 0.1f;

struct Params {
    size: vec2u,
    first_row: u32,
    end_row: u32,
    radii: vec2f,
    opacity: f32,
    padding: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage> positions: array<vec2u>;
@group(0) @binding(2) var<storage> colors: array<u32>;
@group(0) @binding(3) var<storage, read_write> sizes: array<f32>;
@group(0) @binding(4) var<storage, read_write> depths: array<atomic<u32>>;
// A bit for each pixel that later windows have made opaque.
@group(0) @binding(5) var<storage> opaque: array<u32>;

fn is_opaque(pixel: u32) -> bool {
    return ((opaque[pixel / 32u] >> (pixel % 32u)) & 1u) != 0u;
}

// The pixels of the area whose centres may lie within `reach`: the first, and those past the last.
fn pixels_around(centre: vec2f, reach: f32) -> vec4u {
    return vec4u(clamp(floor(vec4f(centre - reach, centre + reach) + 0.5), vec4f(), vec2f(params.size).xyxy));
}

fn is_hidden(centre: vec2f, radius: f32) -> bool {
    let box = pixels_around(centre, radius + 0.5);
    for (var y = box.y; y < box.w; y++) {
        var is_row_hidden = true;
        for (var x = box.x; x < box.z; x++) {
            is_row_hidden &= is_opaque(y * params.size.x + x);
        }
        if !is_row_hidden {
            return false;
        }
    }
    return true;
}

fn add_depth(centre: vec2f, radius: f32, alpha: f32) {
    let box = pixels_around(centre, radius + 0.2);
    for (var y = box.y; y < box.w; y++) {
        for (var x = box.x; x < box.z; x++) {
            let inside = radius - distance(centre, vec2f(vec2u(x, y)) + 0.5);
            let least_coverage = saturate((inside + 0.2) / (HALF_DIAGONAL + 0.2));
            let depth = u32(-DEPTH_STEPS * log2(max(1.0 - alpha * least_coverage, 1e-4)));
            // Atomics on one word are serialised, so a crowd stops adding where it has no need to.
            if depth > 0u && !is_opaque(y * params.size.x + x) {
                atomicAdd(&depths[y * params.size.x + x], depth);
            }
        }
    }
}

@compute @workgroup_size(THREADS)
fn main(
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
) {
    for (var row = params.first_row + first_block(group) + thread; row < params.end_row; row += stride(groups)) {
        let radii = params.radii * sizes[row];
        if !is_point(positions[row]) || radii.y > MAX_REACH {
            continue;
        }
        let centre = bitcast<vec2f>(positions[row]);
        if is_hidden(centre, radii.y) {
            sizes[row] = 0.0;
        } else if params.first_row > 0u && radii.x - TOLERANCE >= HALF_DIAGONAL {
            let alpha = select(1.0, unpack4x8unorm(colors[row]).a, HAS_COLORS != 0u);
            add_depth(centre, radii.x - TOLERANCE, params.opacity * alpha);
        }
    }
}
