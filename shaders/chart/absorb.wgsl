// A thread for each pixel: the markers' colour, as opaque as their optical depth makes it.

#import chart/common/splats
#import chart/common/texel

@group(0) @binding(1) var<storage> depths: array<u32>;
@group(0) @binding(2) var<storage, read_write> texels: array<vec2u>;

@compute @workgroup_size(THREADS)
fn main(
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
) {
    for (var pixel = first_block(group) + thread; pixel < params.size.x * params.size.y; pixel += stride(groups)) {
        let passed = select(exp2(-f32(depths[pixel]) / HALVING), 0.0, depths[pixel] >= OPAQUE_DEPTH);
        let color = vec4f(params.color.rgb, 1.0) * (1.0 - passed);
        texels[pixel] = pack_texel(color);
    }
}
