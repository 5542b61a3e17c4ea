// A rounded rectangle under a Gaussian blur. `shaders/raster/fill/blur.wgsl` explains the method.

#include "raster/common/vector.h"

#define BLUR_REACH 3.2f
#define STRIPS 8u

INLINE float normal_below(float value) {
    float x = clamp(value, -6.0f, 6.0f);
    return native_divide(1.0f, 1.0f + exp(-1.5976f * x * (1.0f + 0.04417f * x * x)));
}

INLINE float blurred_corner(float radius, float2 point) {
    float along = fmax(point.x, point.y), across = fmin(point.x, point.y);
    float low = fmax(across - BLUR_REACH, 0.0f), width = (fmin(across + BLUR_REACH, radius) - low) / STRIPS;
    float sum = 0.0f;
    if (width > 0.0f && along < radius + BLUR_REACH) {
        for (uint strip = 0u; strip < STRIPS; strip++) {
            float y = low + (strip + 0.5f) * width, arc = root(fmax((radius - y) * (radius + y), 0.0f));
            sum += (normal_below(radius - along) - normal_below(arc - along)) * exp(-0.5f * (y - across) * (y - across));
        }
    }
    return sum * width * 0.39894228f;
}

// `shape` holds half the width and height, the radius and the deviation.
INLINE float blurred_box(float4 shape, float2 point) {
    float2 reach = make_float2(shape.x, shape.y) / shape.w, at = fabs(point) / shape.w;
    float radius = shape.z / shape.w;
    float coverage = (normal_below(reach.x - at.x) - normal_below(-reach.x - at.x)) *
                     (normal_below(reach.y - at.y) - normal_below(-reach.y - at.y));
    for (uint corner = 0u; corner < 4u; corner++) {
        float2 mirrored = make_float2(corner & 1u ? -at.x : at.x, corner & 2u ? -at.y : at.y);
        coverage -= blurred_corner(radius, mirrored - (reach - radius));
    }
    return clamp(coverage, 0.0f, 1.0f);
}
