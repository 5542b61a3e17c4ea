// Imports a texture.

#import device/srgb
#import raster/import/average

@group(0) @binding(2) var pixels: texture_2d<f32>;

fn pixel_at(at: vec2u) -> vec4f {
    let pixel = textureLoad(pixels, at, 0);
    if params.is_srgb == 0u {
        return pixel;
    }
    // A texture need not allow a view that skips the decoding, so this recovers its bytes.
    return vec4f(round(linear_to_srgb(pixel.rgb) * 255.0) / 255.0, pixel.a);
}

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    write_texels(id.x, groups.x * THREADS);
}
