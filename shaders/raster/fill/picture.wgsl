// Images and surfaces. A pixel averages the texels under it, which is bilinear sampling where
// the picture is enlarged and keeps it from aliasing where it is shrunk.

#import raster/common/records

// The host shrinks images beforehand, so a pixel spans no more texels than this.
const MAX_FOOTPRINT = 8f;
// Beyond this a float cannot tell the parts of a texel apart.
const FARTHEST_TEXEL = 4e6f;

fn extended(index: i32, size: i32, extend: u32) -> u32 {
    if extend != REPEAT && extend != REFLECT {
        return u32(clamp(index, 0i, size - 1i));
    }
    let period = u32(select(size, 2i * size, extend == REFLECT));
    let phase = select(u32(index) % period, period - 1u - u32(~index) % period, index < 0i);
    return min(phase, 2u * u32(size) - 1u - phase);
}

fn texel(brush: Brush, at: vec2i) -> vec4f {
    let size = vec2i(brush.shape.xy);
    let index = extended(at.y, size.y, brush.extend >> 2u) * u32(size.x) + extended(at.x, size.x, brush.extend & 3u);
    if brush.kind == IMAGE {
        return unpack4x8unorm(texels[brush.first + index]);
    }
    let word = brush.first + 2u * index;
    return vec4f(unpack2x16unorm(texels[word]), unpack2x16unorm(texels[word + 1u]));
}

// The weight of a texel whose centre is `distance` away: Mitchell's cubic, or a box `width` wide.
fn texel_weight(distance: f32, width: f32, is_cubic: bool) -> f32 {
    let d = abs(distance);
    let cubic = select(((36.0 - 7.0 * d) * d - 60.0) * d + 32.0, (21.0 * d - 36.0) * d * d + 16.0, d < 1.0) / 18.0;
    return select(saturate(0.5 * width + 0.5 - d) / width, cubic, is_cubic);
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
    var color = vec4f();
    for (var y = first.y; y < end.y; y++) {
        let row_weight = texel_weight(f32(y) + 0.5 - centre.y, width.y, is_cubic);
        for (var x = first.x; x < end.x; x++) {
            color += texel(brush, vec2i(x, y)) * (row_weight * texel_weight(f32(x) + 0.5 - centre.x, width.x, is_cubic));
        }
    }
    return clamp(color, vec4f(), vec4f(saturate(color.a)));
}
