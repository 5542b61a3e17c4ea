// A thread for each pixel of a 3D chart: the mean colour of its samples.

#import chart/common/texel
#import raster/common/grid

struct ResolveParams {
    // In pixels, each of which has `factor` samples across and down.
    size: vec2u,
    factor: u32,
    padding: u32,
}

@group(0) @binding(0) var<uniform> params: ResolveParams;
@group(0) @binding(1) var<storage> colors: array<u32>;
@group(0) @binding(2) var<storage, read_write> texels: array<vec2u>;

@compute @workgroup_size(THREADS)
fn main(
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
) {
    let factor = params.factor;
    for (var pixel = first_block(group) + thread; pixel < params.size.x * params.size.y; pixel += stride(groups)) {
        var sum = vec4f();
        for (var index = 0u; index < factor * factor; index++) {
            let at = factor * vec2u(pixel % params.size.x, pixel / params.size.x) + vec2u(index % factor, index / factor);
            sum += unpack4x8unorm(colors[at.y * factor * params.size.x + at.x]);
        }
        let mean = sum / f32(factor * factor);
        texels[pixel] = pack_texel(mean);
    }
}
