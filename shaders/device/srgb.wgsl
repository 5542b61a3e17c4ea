// The sRGB transfer function. Its straight part runs on below zero, and its curve above one.

const SRGB_KNEE = 0.04045;
const SRGB_SLOPE = 12.92;

// Infinities and NaN take the straight part, which keeps them.
fn is_on_srgb_curve(value: vec3f, knee: f32) -> vec3<bool> {
    return (value > vec3(knee)) & (bitcast<vec3u>(value) < vec3(0x7f800000u));
}

fn srgb_to_linear(color: vec3f) -> vec3f {
    let curve = pow((color + 0.055) / 1.055, vec3(2.4));
    return select(color / SRGB_SLOPE, curve, is_on_srgb_curve(color, SRGB_KNEE));
}

fn linear_to_srgb(light: vec3f) -> vec3f {
    let knee = SRGB_KNEE / SRGB_SLOPE;
    // `pow` is undefined from zero down.
    let curve = 1.055 * pow(max(light, vec3(knee)), vec3(1.0 / 2.4)) - 0.055;
    return select(light * SRGB_SLOPE, curve, is_on_srgb_curve(light, knee));
}
