// The sRGB transfer function. Its straight part runs on below zero, and its curve above one.
// Infinities and NaN take the straight part, which keeps them.

#define SRGB_KNEE 0.04045f
#define SRGB_SLOPE 12.92f

INLINE float srgb_to_linear(float color) {
    float curve = exp2(2.4f * quick_log2((color + 0.055f) * (1.0f / 1.055f)));
    return color > SRGB_KNEE && color < INFINITY ? curve : color * (1.0f / SRGB_SLOPE);
}

INLINE float linear_to_srgb(float light) {
    float curve = 1.055f * exp2(quick_log2(light) * (1.0f / 2.4f)) - 0.055f;
    return light > SRGB_KNEE / SRGB_SLOPE && light < INFINITY ? curve : light * SRGB_SLOPE;
}
