// Reading and writing the target, four pixels at a time.

#import raster/common/records

@group(0) @binding(9) var image: texture_storage_2d<rgba8unorm, write>;
// A copy of what the image held.
@group(0) @binding(10) var backdrop: texture_2d<f32>;

const HAS_BACKDROP = 1u;
const IS_FLOAT = 0u;

fn load_pixel(pixel: vec2u) -> vec4f {
    if HAS_BACKDROP == 0u {
        return params.background;
    }
    let color = textureLoad(backdrop, min(pixel, params.size - 1u), 0);
    return select(color, vec4f(color.rgb * color.a, color.a), (params.options & STRAIGHT_ALPHA) != 0u);
}

fn store_pixel(pixel: vec2u, premultiplied: vec4f) {
    var color = premultiplied;
    if (params.options & STRAIGHT_ALPHA) != 0u {
        let least_alpha = select(0.5 / 255.0, 1e-6, IS_FLOAT != 0u);
        color = vec4f(color.rgb * select(0.0, 1.0 / max(color.a, 1e-9), color.a >= least_alpha), color.a);
    }
    if IS_FLOAT == 0u {
        // Devices round differently by themselves.
        color = floor(saturate(color) * 255.0 + 0.5) * (1.0 / 255.0);
    }
    if all(pixel < params.size) {
        textureStore(image, pixel, color);
    }
}

fn load_pixels(first: vec2u) -> mat4x4f {
    let step = vec2u(SPACING, 0u);
    return mat4x4f(load_pixel(first), load_pixel(first + step), load_pixel(first + 2u * step), load_pixel(first + 3u * step));
}

fn store_pixels(first: vec2u, pixels: mat4x4f) {
    store_pixel(first, pixels[0]);
    store_pixel(first + vec2u(SPACING, 0u), pixels[1]);
    store_pixel(first + vec2u(2u * SPACING, 0u), pixels[2]);
    store_pixel(first + vec2u(3u * SPACING, 0u), pixels[3]);
}
