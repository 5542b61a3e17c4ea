// Images and surfaces. A pixel averages the texels under it, which is bilinear sampling where
// the picture is enlarged and keeps it from aliasing where it is shrunk.

#import raster/common/records

// The host shrinks images beforehand, so a pixel spans no more texels than this.
const MAX_FOOTPRINT = 8f;
// Beyond this a float cannot tell the parts of a texel apart.
const FARTHEST_TEXEL = 4e6f;

fn extended(index: vec4i, size: i32, extend: u32) -> vec4u {
    if extend != REPEAT && extend != REFLECT {
        return vec4u(clamp(index, vec4i(), vec4i(size - 1i)));
    }
    let period = u32(select(size, 2i * size, extend == REFLECT));
    let remainder = vec4u(max(index, ~index)) % period;
    let phase = select(remainder, period - 1u - remainder, index < vec4i());
    return min(phase, 2u * u32(size) - 1u - phase);
}

fn texel_words(at: vec4u) -> vec4u {
    return vec4u(texels[at.x], texels[at.y], texels[at.z], texels[at.w]);
}

fn unpack_shorts(low: u32, high: u32) -> vec4f {
    return vec4f(unpack2x16unorm(low), unpack2x16unorm(high));
}

// Four at once, so that their loads wait for memory together.
fn load_texels(brush: Brush, at: vec4u) -> mat4x4f {
    if brush.kind == IMAGE {
        let words = texel_words(brush.first + at);
        return mat4x4f(unpack4x8unorm(words.x), unpack4x8unorm(words.y), unpack4x8unorm(words.z), unpack4x8unorm(words.w));
    }
    let low = texel_words(brush.first + 2u * at);
    let high = texel_words(brush.first + 2u * at + 1u);
    return mat4x4f(unpack_shorts(low.x, high.x), unpack_shorts(low.y, high.y), unpack_shorts(low.z, high.z), unpack_shorts(low.w, high.w));
}

// The weights of texels along one axis: Mitchell's cubic, or a box `width` wide, times that width.
fn tap_weights(index: vec4i, centre: f32, width: f32, is_cubic: bool) -> vec4f {
    let d = abs(vec4f(index) + 0.5 - centre);
    if !is_cubic {
        return saturate(0.5 * width + 0.5 - d);
    }
    let near = (21.0 * d - 36.0) * d * d + 16.0;
    let far = ((36.0 - 7.0 * d) * d - 60.0) * d + 32.0;
    return select(far, near, d < vec4f(1.0)) * vec4f(d < vec4f(2.0)) / 18.0;
}

fn picture_color(brush: Brush, point: vec2f) -> vec4f {
    let per_pixel = transpose(as_matrix(brush.matrix));
    let footprint = vec2f(length(per_pixel[0]), length(per_pixel[1]));
    let is_enlarged = footprint < vec2f(1.001);
    let width = select(min(footprint, vec2f(MAX_FOOTPRINT)), vec2f(1.0), is_enlarged);
    var centre = clamp(point, vec2f(-FARTHEST_TEXEL), vec2f(FARTHEST_TEXEL));
    centre = select(centre, floor(centre) + 0.5, is_enlarged & vec2<bool>(brush.mode == NEAREST));
    // The cubic would soften an image that is shown at its own size.
    let is_cubic = brush.mode == CUBIC_SAMPLING && all(is_enlarged) && any(footprint < vec2f(0.999));
    let reach = select(0.5 * width, vec2f(1.5), is_cubic);

    let first = vec2i(floor(centre - reach));
    let end = vec2i(ceil(centre + reach));
    let size = vec2i(brush.shape.xy);
    var color = vec4f();
    for (var x = first.x + vec4i(0i, 1i, 2i, 3i); x[0] < end.x; x += 4i) {
        let columns = extended(x, size.x, brush.extend & 3u);
        let weights = tap_weights(x, centre.x, width.x, is_cubic);
        for (var y = vec4i(first.y); y[0] < end.y; y += 1i) {
            let row = extended(y, size.y, brush.extend >> 2u) * u32(size.x);
            color += load_texels(brush, row + columns) * (weights * tap_weights(y, centre.y, width.y, is_cubic));
        }
    }
    color /= width.x * width.y;
    return clamp(color, vec4f(), vec4f(saturate(color.a)));
}
