// A rounded rectangle under a Gaussian blur. The plain rectangle is a product of two differences of
// the normal distribution. What each corner cuts off is integrated in strips, and only near it.

// Beyond this many deviations a corner is not felt.
const BLUR_REACH = 3.2f;
const STRIPS = 8u;

// The normal distribution function as a logistic curve, within 0.00015.
fn normal_below(value: vec2f) -> vec2f {
    let x = clamp(value, vec2f(-6.0), vec2f(6.0));
    return 1.0 / (1.0 + exp(-1.5976 * x * (1.0 + 0.04417 * x * x)));
}

// The blur of the part of a square that a quarter circle leaves. Lengths are in deviations, and
// `point` is from the circle's centre, with the corner at `radius` along both axes.
fn blurred_corner(radius: f32, point: vec2f) -> f32 {
    // Strips lie along the axis that meets the arc most squarely.
    let along = max(point.x, point.y);
    let across = min(point.x, point.y);
    let low = max(across - BLUR_REACH, 0.0);
    let width = (min(across + BLUR_REACH, radius) - low) / f32(STRIPS);
    var sum = 0.0;
    if width > 0.0 && along < radius + BLUR_REACH {
        for (var strip = 0u; strip < STRIPS; strip++) {
            let y = low + (f32(strip) + 0.5) * width;
            let ends = normal_below(vec2f(sqrt(max((radius - y) * (radius + y), 0.0)), radius) - along);
            sum += (ends.y - ends.x) * exp(-0.5 * (y - across) * (y - across));
        }
    }
    return sum * width * 0.39894228;
}

// `shape` holds half the width and height, the radius and the deviation.
fn blurred_box(shape: vec4f, point: vec2f) -> f32 {
    let half = shape.xy / shape.w;
    let radius = shape.z / shape.w;
    let at = abs(point) / shape.w;
    let sides = normal_below(half - at) - normal_below(-half - at);
    var coverage = sides.x * sides.y;
    for (var corner = 0u; corner < 4u; corner++) {
        let mirror = select(vec2f(1.0), vec2f(-1.0), (vec2u(corner) & vec2u(1u, 2u)) != vec2u());
        coverage -= blurred_corner(radius, mirror * at - (half - radius));
    }
    return saturate(coverage);
}
