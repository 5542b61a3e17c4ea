// The blend modes and Porter-Duff operators of "Compositing and Blending Level 1".
// A mode is peniko's `Mix`, with its `Compose` in the next byte. Where only a colour's first three
// components matter, the fourth is along for the ride.

#include "raster/common/vector.h"

INLINE float4 with_alpha(float4 color, float alpha) {
    return make_float4(color.x, color.y, color.z, alpha);
}

INLINE float4 premultiply(float4 color) {
    return with_alpha(color * color.w, color.w);
}

INLINE float4 unpremultiply(float4 color) {
    return with_alpha(clamp(color / fmax(color.w, 1e-9f), 0.0f, 1.0f), color.w);
}

// No component of a premultiplied colour exceeds its alpha.
INLINE float4 within_gamut(float4 color) {
    return clamp(color, 0.0f, clamp(color.w, 0.0f, 1.0f));
}

INLINE float luminosity(float4 color) {
    return 0.3f * color.x + 0.59f * color.y + 0.11f * color.z;
}

INLINE float least(float4 color) {
    return fmin(color.x, fmin(color.y, color.z));
}

INLINE float saturation(float4 color) {
    return -least(-color) - least(color);
}

INLINE float4 with_saturation(float4 color, float wanted) {
    return (color - least(color)) * (saturation(color) > 1e-5f ? wanted / saturation(color) : 0.0f);
}

// Where the result would leave the colour cube, it is drawn towards grey.
INLINE float4 with_luminosity(float4 color, float wanted) {
    float4 chroma = color - luminosity(color);
    float room = fmin(wanted / fmax(-least(chroma), 1e-9f), (1.0f - wanted) / fmax(-least(-chroma), 1e-9f));
    return wanted + chroma * fmin(room, 1.0f);
}

INLINE float hard_light(float below, float above) {
    return above <= 0.5f ? 2.0f * below * above : 1.0f - 2.0f * (1.0f - below) * (1.0f - above);
}

INLINE float dodge(float below, float above) {
    return below < 1e-5f ? 0.0f : fmin(below / fmax(1.0f - above, 1e-9f), 1.0f);
}

INLINE float soft_light(float below, float above) {
    float lightest = below <= 0.25f ? ((16.0f * below - 12.0f) * below + 4.0f) * below : sqrt(below);
    return below + (2.0f * above - 1.0f) * (above <= 0.5f ? below * (1.0f - below) : lightest - below);
}

INLINE float mix_channel(float below, float above, uint mode) {
    switch (mode) {
        case 1u: return below * above;
        case 2u: return below + above - below * above;
        case 3u: return hard_light(above, below);
        case 4u: return fmin(below, above);
        case 5u: return fmax(below, above);
        case 6u: return dodge(below, above);
        case 7u: return 1.0f - dodge(1.0f - below, 1.0f - above);
        case 8u: return hard_light(below, above);
        case 9u: return soft_light(below, above);
        case 10u: return fabs(below - above);
        case 11u: return below + above - 2.0f * below * above;
        default: return above;
    }
}

INLINE float4 mix_colors(float4 below, float4 above, uint mode) {
    switch (mode) {
        case 12u: return with_luminosity(with_saturation(above, saturation(below)), luminosity(below));
        case 13u: return with_luminosity(with_saturation(below, saturation(above)), luminosity(below));
        case 14u: return with_luminosity(above, luminosity(below));
        case 15u: return with_luminosity(below, luminosity(above));
        default:
            return make_float4(mix_channel(below.x, above.x, mode), mix_channel(below.y, above.y, mode),
                               mix_channel(below.z, above.z, mode), 0.0f);
    }
}

// How much of the source and of the backdrop an operator keeps, given their alphas.
INLINE float2 kept_shares(float source, float backdrop, uint compose) {
    switch (compose) {
        case 0u: return make_float2(0.0f, 0.0f);
        case 1u: return make_float2(1.0f, 0.0f);
        case 2u: return make_float2(0.0f, 1.0f);
        case 3u: return make_float2(1.0f, 1.0f - source);
        case 4u: return make_float2(1.0f - backdrop, 1.0f);
        case 5u: return make_float2(backdrop, 0.0f);
        case 6u: return make_float2(0.0f, source);
        case 7u: return make_float2(1.0f - backdrop, 0.0f);
        case 8u: return make_float2(0.0f, 1.0f - source);
        case 9u: return make_float2(backdrop, 1.0f - source);
        case 10u: return make_float2(1.0f - backdrop, source);
        case 11u: return make_float2(1.0f - backdrop, 1.0f - source);
        default: return make_float2(1.0f, 1.0f);
    }
}

// All three colours are premultiplied.
INLINE float4 composite(float4 source, float4 backdrop, uint mode) {
    float4 above = unpremultiply(source);
    float4 mixed = mix(above, mix_colors(unpremultiply(backdrop), above, mode & 0xffu), backdrop.w);
    float2 shares = kept_shares(source.w, backdrop.w, mode >> 8);
    return clamp(premultiply(with_alpha(mixed, source.w)) * shares.x + backdrop * shares.y, 0.0f, 1.0f);
}
