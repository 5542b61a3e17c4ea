// The sRGB transfer function, for values from 0 to 1.

fn srgb_to_linear(color: vec3f) -> vec3f {
    return select(pow((color + 0.055) / 1.055, vec3f(2.4)), color / 12.92, color <= vec3f(0.04045));
}

fn linear_to_srgb(light: vec3f) -> vec3f {
    let curved = 1.055 * pow(max(light, vec3f(0.003)), vec3f(1.0 / 2.4)) - 0.055;
    return select(curved, light * 12.92, light <= vec3f(0.0031308));
}
