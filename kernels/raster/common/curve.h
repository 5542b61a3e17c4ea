// Cubic curves, kept as the three legs of their control polygon: differences that were taken in
// f64 give true directions however short the curve is. A line has only its first leg.

#include "raster/common/vector.h"

#define MAX_STEPS 16384.0f

typedef struct {
    float2 a, b, c;
} Curve;

// The point at `t`, relative to the start.
INLINE float2 curve_point(Curve curve, float t) {
    return t * ((3.0f + t * (t - 3.0f)) * curve.a + t * ((3.0f - 2.0f * t) * curve.b + t * curve.c));
}

INLINE float2 curve_tangent(Curve curve, float t) {
    return mix(mix(curve.a, curve.b, t), mix(curve.b, curve.c, t), t);
}

INLINE float2 nonzero_or(float2 vector, float2 fallback) {
    return is_zero(vector) ? fallback : vector;
}

INLINE float2 start_tangent(Curve curve) {
    return nonzero_or(curve.a, nonzero_or(curve.b, curve.c));
}

INLINE float2 end_tangent(Curve curve) {
    return nonzero_or(curve.c, nonzero_or(curve.b, curve.a));
}

// Wang's bound on the number of equal steps in `t` that keep chords within `tolerance`.
INLINE float curve_steps(Curve curve, float tolerance) {
    float2 first = curve.b - curve.a, second = curve.c - curve.b;
    return root(native_divide(0.75f * root(fmax(dot(first, first), dot(second, second))), tolerance));
}

INLINE uint whole_steps(float steps) {
    return (uint)clamp(ceil(steps), 1.0f, MAX_STEPS);
}
