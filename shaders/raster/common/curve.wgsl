// Cubic curves, kept as the three legs of their control polygon: differences that were taken in
// f64 give true directions however short the curve is. A line has only its first leg.

#import raster/common/records

const MAX_STEPS = 16384f;

struct Curve {
    a: vec2f,
    b: vec2f,
    c: vec2f,
}

// The point at `t`, relative to the start.
fn curve_point(curve: Curve, t: f32) -> vec2f {
    return t * ((3.0 + t * (t - 3.0)) * curve.a + t * ((3.0 - 2.0 * t) * curve.b + t * curve.c));
}

fn curve_tangent(curve: Curve, t: f32) -> vec2f {
    return mix(mix(curve.a, curve.b, t), mix(curve.b, curve.c, t), t);
}

fn nonzero_or(vector: vec2f, fallback: vec2f) -> vec2f {
    return select(fallback, vector, any(vector != vec2f()));
}

fn start_tangent(curve: Curve) -> vec2f {
    return nonzero_or(curve.a, nonzero_or(curve.b, curve.c));
}

fn end_tangent(curve: Curve) -> vec2f {
    return nonzero_or(curve.c, nonzero_or(curve.b, curve.a));
}

// Wang's bound on the number of equal steps in `t` that keep chords within `tolerance`.
fn curve_steps(curve: Curve, tolerance: f32) -> f32 {
    let bend = max(length(curve.b - curve.a), length(curve.c - curve.b));
    return sqrt(0.75 * bend / tolerance);
}

fn whole_steps(steps: f32) -> u32 {
    return u32(clamp(ceil(steps), 1.0, MAX_STEPS));
}
