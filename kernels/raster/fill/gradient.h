// Gradients, evaluated from their stops so that a hard stop stays sharp at any zoom.

#include "raster/common/records.h"
#include "raster/common/mix.h"

// The position along a gradient where it has no colour.
#define OUTSIDE -1e30f

// A solution counts if it exists and its circle's radius is not negative.
INLINE float circle_at(float4 shape, float dividend, float divisor, float least_divisor) {
    float t = native_divide(dividend, divisor);
    return fabs(divisor) > least_divisor && shape.z + t * shape.w >= 0.0f ? t : OUTSIDE;
}

// The largest `t` whose circle passes through `point`. The first circle is centred on the origin,
// and `shape` holds the step to the last one's centre, the first radius and the step in radius.
INLINE float radial_position(float4 shape, float2 point) {
    float2 travel = make_float2(shape.x, shape.y);
    float a = dot(travel, travel) - shape.w * shape.w;
    float b = dot(point, travel) + shape.z * shape.w;
    float c = dot(point, point) - shape.z * shape.z;
    float discriminant = b * b - a * c;
    // This form of the roots stays accurate as `a` goes to zero.
    float q = b + copysign(sqrt(fmax(discriminant, 0.0f)), b);
    return discriminant < 0.0f ? OUTSIDE : fmax(circle_at(shape, q, a, 1e-6f), circle_at(shape, c, q, 1e-20f));
}

INLINE float4 stop_color(Stop stop) {
    return make_float4(stop.red, stop.green, stop.blue, stop.alpha);
}

INLINE float4 gradient_color(const GLOBAL uint *texels, Brush gradient, float2 point) {
    float t = point.x;
    if (gradient.kind == RADIAL) {
        t = radial_position(gradient.shape, point);
        if (t == OUTSIDE) {
            return float4_of(0.0f);
        }
    } else if (gradient.kind == SWEEP) {
        float angle = is_zero(point) ? 0.0f : atan2(point.y, point.x);
        t = (angle + (angle < 0.0f ? 2.0f * PI : 0.0f) - gradient.shape.x) * gradient.shape.y;
    }
    t = gradient.extend == REPEAT ? t - floor(t) : gradient.extend == REFLECT ? fabs(t - 2.0f * rint(0.5f * t)) : t;

    const GLOBAL Stop *stops = (const GLOBAL Stop *)&texels[gradient.first];
    for (uint spans = gradient.stops - 1u; spans > 1u; spans -= spans / 2u) {
        stops += stops[spans / 2u].offset <= t ? spans / 2u : 0u;
    }
    float between = native_divide(t - stops[0].offset, fmax(stops[1].offset - stops[0].offset, 1e-9f));
    float4 color = mix(stop_color(stops[0]), stop_color(stops[1]), clamp(between, 0.0f, 1.0f));
    return gradient.mode == STRAIGHT_STOPS ? premultiply(color) : color;
}
