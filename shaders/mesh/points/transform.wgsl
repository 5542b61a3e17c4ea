// A thread for each point: moves it towards its image under a matrix, as far as its weight says.

#import mesh/common/span

struct TransformParams {
    first: u32,
    end: u32,
    padding: vec2u,
    // Its columns are the rows of the host's matrix.
    transposed: mat4x4f,
}

@group(0) @binding(0) var<uniform> params: TransformParams;
@group(0) @binding(1) var<storage, read_write> points: array<vec4f>;

@compute @workgroup_size(THREADS)
fn main(thread: Thread) {
    let index = element(thread);
    if index >= params.end {
        return;
    }
    let point = points[index];
    let image = vec4(point.xyz, 1.0) * params.transposed;
    points[index] = vec4((1.0 - point.w) * point.xyz + point.w * (image.xyz / image.w), point.w);
}
