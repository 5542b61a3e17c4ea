// Copies or blends a finished frame onto a texture that kernels cannot write.

#import device/srgb

@group(0) @binding(0) var frame: texture_2d<f32>;
// Its first word is not zero if the frame failed.
@group(0) @binding(1) var<storage> status: array<u32>;

const IS_SRGB = 1u;
const BLENDS = 1u;

// One triangle around the whole texture.
@vertex
fn corner(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(select(-1.0, 3.0, index == 1u), select(-1.0, 3.0, index == 2u), 0.0, 1.0);
}

@fragment
fn pixel(@builtin(position) position: vec4f) -> @location(0) vec4f {
    if status[0] != 0u {
        discard;
    }
    let color = textureLoad(frame, vec2u(position.xy), 0);
    if IS_SRGB == 0u {
        return color;
    }
    // The texture encodes what it is given, and blends in linear light.
    let alpha = select(1.0, max(color.a, 1e-6), BLENDS != 0u);
    return vec4f(srgb_to_linear(color.rgb / alpha) * alpha, color.a);
}
