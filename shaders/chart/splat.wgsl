// A thread for each marker: adds its optical depth to the pixels under it.

#import chart/common/point
#import chart/common/splats

const PHASES = 16u;

@group(0) @binding(1) var<storage> positions: array<vec2u>;
@group(0) @binding(2) var<storage> coverage: array<f32>;
@group(0) @binding(3) var<storage, read_write> depths: array<atomic<u32>>;

// Between the sprite that holds `at` and those after it, across and down.
fn coverage_at(at: u32, shares: vec2f) -> f32 {
    let right = params.side * params.side;
    let below = at + (PHASES + 1u) * right;
    return mix(mix(coverage[at], coverage[at + right], shares.x), mix(coverage[below], coverage[below + right], shares.x), shares.y);
}

fn add_depth(pixel: u32, alpha: f32) {
    let depth = u32(0.5 - HALVING * log2(max(1.0 - alpha, 1e-4)));
    // Threads that come together may make the sum wrap, but then one of them puts it right.
    if atomicAdd(&depths[pixel], depth) >= OPAQUE_DEPTH {
        atomicStore(&depths[pixel], OPAQUE_DEPTH);
    }
}

fn add_marker(corner: vec2f) {
    let shift = (corner - floor(corner)) * f32(PHASES);
    let phase = min(vec2u(shift), vec2u(PHASES - 1u));
    let sprite = (phase.y * (PHASES + 1u) + phase.x) * params.side * params.side;
    let first = vec2i(floor(corner));
    let end = min(first + i32(params.side), vec2i(params.size));
    for (var y = max(first.y, 0i); y < end.y; y++) {
        for (var x = max(first.x, 0i); x < end.x; x++) {
            let pixel = u32(y) * params.size.x + u32(x);
            // Additions to one word are serialised, so a crowd stops once it hides all.
            if atomicLoad(&depths[pixel]) < OPAQUE_DEPTH {
                let covered = coverage_at(sprite + u32(y - first.y) * params.side + u32(x - first.x), shift - vec2f(phase));
                if covered > 0.0 {
                    add_depth(pixel, params.color.a * covered);
                }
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
    for (var row = first_block(group) + thread; row < params.rows; row += stride(groups)) {
        if !is_point(positions[row]) {
            continue;
        }
        let corner = bitcast<vec2f>(positions[row]) - params.reach;
        if all(corner >= vec2f(-f32(params.side))) && all(corner < vec2f(params.size)) {
            add_marker(corner);
        }
    }
}
