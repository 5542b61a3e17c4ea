// The blend modes and Porter-Duff operators of "Compositing and Blending Level 1".
// A mode is peniko's `Mix`, with its `Compose` in the next byte.

fn unpremultiply(color: vec4f) -> vec4f {
    return vec4f(saturate(color.rgb / max(color.a, 1e-9)), color.a);
}

fn premultiply(color: vec4f) -> vec4f {
    return vec4f(color.rgb * color.a, color.a);
}

fn luminosity(color: vec3f) -> f32 {
    return dot(color, vec3f(0.3, 0.59, 0.11));
}

fn least(color: vec3f) -> f32 {
    return min(color.r, min(color.g, color.b));
}

fn saturation(color: vec3f) -> f32 {
    return -least(-color) - least(color);
}

fn with_saturation(color: vec3f, wanted: f32) -> vec3f {
    return (color - least(color)) * select(0.0, wanted / max(saturation(color), 1e-5), saturation(color) > 1e-5);
}

// Where the result would leave the colour cube, it is drawn towards grey.
fn with_luminosity(color: vec3f, wanted: f32) -> vec3f {
    let chroma = color - luminosity(color);
    let room = vec2f(wanted, 1.0 - wanted) / max(-vec2f(least(chroma), least(-chroma)), vec2f(1e-9));
    return wanted + chroma * min(min(room.x, room.y), 1.0);
}

fn hard_light(below: vec3f, above: vec3f) -> vec3f {
    return select(1.0 - 2.0 * (1.0 - below) * (1.0 - above), 2.0 * below * above, above <= vec3f(0.5));
}

fn dodge(below: vec3f, above: vec3f) -> vec3f {
    return select(min(below / max(1.0 - above, vec3f(1e-9)), vec3f(1.0)), vec3f(), below < vec3f(1e-5));
}

fn soft_light(below: vec3f, above: vec3f) -> vec3f {
    let lightest = select(sqrt(below), ((16.0 * below - 12.0) * below + 4.0) * below, below <= vec3f(0.25));
    return below + (2.0 * above - 1.0) * select(lightest - below, below * (1.0 - below), above <= vec3f(0.5));
}

fn mix_colors(below: vec3f, above: vec3f, mode: u32) -> vec3f {
    switch mode {
        case 1u: { return below * above; }
        case 2u: { return below + above - below * above; }
        case 3u: { return hard_light(above, below); }
        case 4u: { return min(below, above); }
        case 5u: { return max(below, above); }
        case 6u: { return dodge(below, above); }
        case 7u: { return 1.0 - dodge(1.0 - below, 1.0 - above); }
        case 8u: { return hard_light(below, above); }
        case 9u: { return soft_light(below, above); }
        case 10u: { return abs(below - above); }
        case 11u: { return below + above - 2.0 * below * above; }
        case 12u: { return with_luminosity(with_saturation(above, saturation(below)), luminosity(below)); }
        case 13u: { return with_luminosity(with_saturation(below, saturation(above)), luminosity(below)); }
        case 14u: { return with_luminosity(above, luminosity(below)); }
        case 15u: { return with_luminosity(below, luminosity(above)); }
        default: { return above; }
    }
}

// How much of the source and of the backdrop an operator keeps, given their alphas.
fn kept_shares(source: f32, backdrop: f32, compose: u32) -> vec2f {
    switch compose {
        case 0u: { return vec2f(0.0, 0.0); }
        case 1u: { return vec2f(1.0, 0.0); }
        case 2u: { return vec2f(0.0, 1.0); }
        case 3u: { return vec2f(1.0, 1.0 - source); }
        case 4u: { return vec2f(1.0 - backdrop, 1.0); }
        case 5u: { return vec2f(backdrop, 0.0); }
        case 6u: { return vec2f(0.0, source); }
        case 7u: { return vec2f(1.0 - backdrop, 0.0); }
        case 8u: { return vec2f(0.0, 1.0 - source); }
        case 9u: { return vec2f(backdrop, 1.0 - source); }
        case 10u: { return vec2f(1.0 - backdrop, source); }
        case 11u: { return vec2f(1.0 - backdrop, 1.0 - source); }
        default: { return vec2f(1.0, 1.0); }
    }
}

// All three colours are premultiplied.
fn composite(source: vec4f, backdrop: vec4f, mode: u32) -> vec4f {
    let above = unpremultiply(source).rgb;
    let mixed = mix(above, mix_colors(unpremultiply(backdrop).rgb, above, mode & 0xffu), backdrop.a);
    let shares = kept_shares(source.a, backdrop.a, mode >> 8u);
    return saturate(premultiply(vec4f(mixed, source.a)) * shares.x + backdrop * shares.y);
}
