// How pixels lie in memory. In registers a pixel has four lanes: red or grey, green, blue, alpha.

#ifndef CHANNELS
#define CHANNELS 4u
#define SAMPLE_BITS 8u
#define IS_FLOAT 0u
#endif

#define HAS_COLOR (CHANNELS >= 3u)
#define HAS_ALPHA (CHANNELS % 2u == 0u)
#define PIXEL_BITS (CHANNELS * SAMPLE_BITS)
// For integers, the level that stands for 1.
#define TOP_LEVEL (0xffffffffu >> (32u - SAMPLE_BITS))

#define SIGN 0x80000000u
#define INFINITY_BITS 0x7f800000u
#define HALF_INFINITY_BITS 0x7c00u

// Applies `f` to each lane, or to each but alpha.
#define EACH_LANE(type, f, v) make_##type(f((v).x), f((v).y), f((v).z), f((v).w))
#define EACH_COLOR(f, v) make_float4(f((v).x), f((v).y), f((v).z), (v).w)

// The lanes of the pixel that begins at bit `first` of `words`. Grey fills all three colours.
INLINE uint4 unpack_pixel(const uint *words, uint first) {
    uint samples[CHANNELS];
    UNROLL for (uint channel = 0; channel < CHANNELS; channel++) {
        uint bit = first + channel * SAMPLE_BITS;
        samples[channel] = words[bit / 32u] >> bit % 32u & TOP_LEVEL;
    }
    return make_uint4(samples[0], samples[HAS_COLOR ? 1 : 0], samples[HAS_COLOR ? 2 : 0],
                      HAS_ALPHA ? samples[CHANNELS - 1u] : 0u);
}

INLINE uint sample_of(uint4 lanes, uint channel) {
    return HAS_ALPHA && channel == CHANNELS - 1u ? lanes.w : channel == 0u ? lanes.x : channel == 1u ? lanes.y : lanes.z;
}

// The pixel's bits in `words` must be zero.
INLINE void pack_pixel(uint *words, uint first, uint4 lanes) {
    UNROLL for (uint channel = 0; channel < CHANNELS; channel++) {
        uint bit = first + channel * SAMPLE_BITS;
        words[bit / 32u] |= sample_of(lanes, channel) << bit % 32u;
    }
}

INLINE float to_value(uint sample) {
#if !IS_FLOAT
    // An exact part and a small rest give the correctly rounded quotient without a division.
    const float whole = 0x1000000u / TOP_LEVEL, rest = (float)(0x1000000u % TOP_LEVEL) / TOP_LEVEL;
    return fma((float)sample, whole * 0x1p-24f, (float)sample * (rest * 0x1p-24f));
#elif SAMPLE_BITS == 16
    return half_to_float(sample);
#else
    return as_float(sample);
#endif
}

INLINE uint to_sample(float value) {
#if !IS_FLOAT
    // `fmax` takes NaN to zero. Adding 2²³ rounds to a whole number, ties to even.
    return as_uint(fmin(fmax(value, 0.0f), 1.0f) * TOP_LEVEL + 0x1p23f) & TOP_LEVEL;
#elif SAMPLE_BITS == 16
    return float_to_half(value);
#else
    return as_uint(value);
#endif
}

// The built-in conversions of half floats drop a NaN's payload. These keep as much of it as fits.

INLINE float to_value_keeping_nan(uint sample) {
    bool is_nan = (sample & 0x7fffu) > HALF_INFINITY_BITS;
    return is_nan ? as_float((sample & 0x8000u) << 16 | INFINITY_BITS | sample << 13) : to_value(sample);
}

INLINE uint to_sample_keeping_nan(float value) {
    uint bits = as_uint(value);
    return isnan(value) ? (bits & SIGN) >> 16 | HALF_INFINITY_BITS | max(bits >> 13 & 0x3ffu, 1u) : to_sample(value);
}

INLINE bool has_half_nan(float4 values) {
    return IS_FLOAT && SAMPLE_BITS == 16u && isnan((values.x + values.y) + (values.z + values.w));
}

INLINE float4 to_values(uint4 samples) {
    float4 values = EACH_LANE(float4, to_value, samples);
    if (has_half_nan(values)) {
        values = EACH_LANE(float4, to_value_keeping_nan, samples);
    }
    return values;
}

INLINE uint4 to_samples(float4 values) {
    if (has_half_nan(values)) {
        return EACH_LANE(uint4, to_sample_keeping_nan, values);
    }
    return EACH_LANE(uint4, to_sample, values);
}

// What to multiply or divide a pixel by to put in or take out its alpha.
INLINE float4 color_scale(float alpha, bool is_premultiplied) {
    float scale = is_premultiplied && alpha != 0.0f ? alpha : 1.0f;
    return make_float4(scale, scale, scale, 1.0f);
}
