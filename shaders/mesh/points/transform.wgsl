// Moves each point towards its image under a matrix, as far as its weight says.

#import mesh/points/four

struct TransformParams {
    first: u32,
    end: u32,
    padding: vec2u,
    // Its columns are the rows of the host's matrix.
    transposed: mat4x4f,
}

@group(0) @binding(0) var<uniform> params: TransformParams;
@group(0) @binding(1) var<storage, read_write> points: array<vec4f>;

fn store_moved(index: u32, point: vec4f) {
    let image = vec4(point.xyz, 1.0) * params.transposed;
    let moved = image.xyz / image.w;
    // Fast math may blend as `point + w * (moved - point)`, which rounds to a far point's precision.
    let blended = select((1.0 - point.w) * point.xyz + point.w * moved, moved, point.w == 1.0);
    if index < params.end {
        points[index] = vec4(blended, point.w);
    }
}

@compute @workgroup_size(THREADS)
fn main(thread: Thread) {
    let at = four_points(thread);
    let read = min(at, vec4(params.end - 1u));
    let four = mat4x4f(points[read.x], points[read.y], points[read.z], points[read.w]);
    store_moved(at.x, four[0]);
    store_moved(at.y, four[1]);
    store_moved(at.z, four[2]);
    store_moved(at.w, four[3]);
}
