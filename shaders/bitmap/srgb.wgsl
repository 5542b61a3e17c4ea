// The sRGB transfer function. Infinities and NaN take its straight part, which keeps them.

#import bitmap/half

const SRGB_KNEE = 0.04045;
const SRGB_SLOPE = 12.92;

fn is_on_curve(value: vec3f, knee: f32) -> vec3<bool> {
    return (value > vec3(knee)) & (bitcast<vec3u>(value) < vec3(INFINITY));
}

fn to_linear(value: vec3f) -> vec3f {
    return select(value / SRGB_SLOPE, pow((value + 0.055) / 1.055, vec3(2.4)), is_on_curve(value, SRGB_KNEE));
}

fn from_linear(light: vec3f) -> vec3f {
    let curve = 1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055;
    return select(light * SRGB_SLOPE, curve, is_on_curve(light, SRGB_KNEE / SRGB_SLOPE));
}

// What the colours of a pixel have been multiplied by.
fn color_scale(alpha: f32, is_premultiplied: bool) -> f32 {
    return select(1.0, alpha, is_premultiplied && alpha != 0.0);
}
