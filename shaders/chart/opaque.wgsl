// A thread for each 32 pixels: sets the bits of those whose optical depth hides all beneath.

#import raster/common/grid

const OPAQUE = 160u;

struct OpaqueParams {
    words: u32,
}

@group(0) @binding(0) var<uniform> params: OpaqueParams;
@group(0) @binding(1) var<storage> depths: array<vec4u>;
@group(0) @binding(2) var<storage, read_write> opaque: array<u32>;

@compute @workgroup_size(THREADS)
fn main(
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
) {
    for (var word = first_block(group) + thread; word < params.words; word += stride(groups)) {
        var bits = 0u;
        for (var quad = 0u; quad < 8u; quad++) {
            bits |= dot(vec4u(depths[8u * word + quad] >= vec4u(OPAQUE)), vec4u(1u, 2u, 4u, 8u)) << (4u * quad);
        }
        opaque[word] = bits;
    }
}
