// Gradients, evaluated from their stops so that a hard stop stays sharp at any zoom.

#import raster/common/records

const STOP_WORDS = 5u;
const TAU = 6.283185307f;
// The position along a gradient where it has no colour.
const OUTSIDE = -1e30f;

// The largest `t` whose circle passes through `point`. The first circle is centred on the origin,
// and `shape` holds the step to the last one's centre, the first radius and the step in radius.
fn radial_position(shape: vec4f, point: vec2f) -> f32 {
    let a = dot(shape.xy, shape.xy) - shape.w * shape.w;
    let b = dot(point, shape.xy) + shape.z * shape.w;
    let c = dot(point, point) - shape.z * shape.z;
    let discriminant = b * b - a * c;
    if discriminant < 0.0 {
        return OUTSIDE;
    }
    // This form of the roots stays accurate as `a` goes to zero.
    let q = b + select(1.0, -1.0, b < 0.0) * sqrt(discriminant);
    let exists = abs(vec2f(a, q)) > vec2f(1e-6, 1e-20);
    let roots = vec2f(q, c) / select(vec2f(1.0), vec2f(a, q), exists);
    let valid = select(vec2f(OUTSIDE), roots, exists & (shape.z + roots * shape.w >= vec2f()));
    return max(valid.x, valid.y);
}

fn load_stop(gradient: Brush, index: u32) -> Stop {
    let word = gradient.first + index * STOP_WORDS;
    let color = bitcast<vec4f>(vec4u(texels[word], texels[word + 1u], texels[word + 2u], texels[word + 3u]));
    return Stop(color.r, color.g, color.b, color.a, bitcast<f32>(texels[word + 4u]));
}

fn stop_color(stop: Stop) -> vec4f {
    return vec4f(stop.red, stop.green, stop.blue, stop.alpha);
}

fn gradient_color(gradient: Brush, point: vec2f) -> vec4f {
    var t = point.x;
    if gradient.kind == RADIAL {
        t = radial_position(gradient.shape, point);
        if t == OUTSIDE {
            return vec4f();
        }
    } else if gradient.kind == SWEEP {
        let angle = select(atan2(point.y, point.x), 0.0, all(point == vec2f()));
        t = (angle + select(0.0, TAU, angle < 0.0) - gradient.shape.x) * gradient.shape.y;
    }
    if gradient.extend == REPEAT {
        t = fract(t);
    } else if gradient.extend == REFLECT {
        t = abs(t - 2.0 * round(0.5 * t));
    }

    var low = 0u;
    for (var high = gradient.stops - 1u; high - low > 1u;) {
        let middle = (low + high) / 2u;
        if load_stop(gradient, middle).offset <= t { low = middle; } else { high = middle; }
    }
    let before = load_stop(gradient, low);
    let after = load_stop(gradient, low + 1u);
    let between = saturate((t - before.offset) / max(after.offset - before.offset, 1e-9));
    let color = mix(stop_color(before), stop_color(after), between);
    return select(color, vec4f(color.rgb * color.a, color.a), gradient.mode == STRAIGHT_STOPS);
}
