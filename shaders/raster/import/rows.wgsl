// Imports tightly packed rows of pixels in any of a bitmap's formats.

#import bitmap/format
#import raster/import/average

@group(0) @binding(2) var<storage> pixels: array<u32>;

fn sample_of(index: u32) -> u32 {
    return (pixels[index / (32u / SAMPLE_BITS)] >> (index * SAMPLE_BITS % 32u)) & TOP_LEVEL;
}

fn pixel_at(at: vec2u) -> vec4f {
    let first = params.first_sample + ((at.y - params.from_rows.x) * params.from_size.x + at.x) * CHANNELS;
    let next = select(0u, 1u, HAS_COLOR);
    let values = to_values(vec4u(sample_of(first), sample_of(first + next), sample_of(first + 2u * next), sample_of(first + CHANNELS - 1u)));
    return vec4f(values.rgb, select(1.0, values.a, HAS_ALPHA));
}

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    write_texels(id.x, groups.x * THREADS);
}
