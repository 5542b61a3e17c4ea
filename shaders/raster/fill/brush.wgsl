// Paints that vary from pixel to pixel.

#import raster/fill/gradient
#import raster/fill/picture

@group(0) @binding(6) var<storage> brushes: array<Brush>;
// The pixels of pictures and the stops of gradients, which share a binding to stay within eight.
@group(0) @binding(7) var<storage> texels: array<u32>;

// The premultiplied colour at a point given in pixels.
fn brush_color(index: u32, pixel: vec2f) -> vec4f {
    let brush = brushes[index];
    let encoded = as_matrix(params.inverse_view) * (pixel - vec2f(params.shift) / f32(PIXEL));
    let point = as_matrix(brush.matrix) * encoded + brush.offset;
    if HAS_PICTURES != 0u && brush.kind >= IMAGE {
        return picture_color(brush, point);
    }
    if HAS_GRADIENTS != 0u {
        return gradient_color(brush, point);
    }
    return vec4f();
}
