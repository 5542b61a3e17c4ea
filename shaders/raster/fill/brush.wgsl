// Paints that vary from pixel to pixel.

#import raster/fill/blur
#import raster/fill/gradient
#import raster/fill/picture

@group(0) @binding(6) var<storage> brushes: array<Brush>;
// The pixels of pictures and the stops of gradients, which share a binding to stay within eight.
@group(0) @binding(7) var<storage> texels: array<u32>;

// The premultiplied colour at a point given in pixels.
fn brush_color(brush: Brush, pixel: vec2f) -> vec4f {
    let point = as_matrix(brush.matrix) * pixel + brush.offset;
    if HAS_PICTURES != 0u && brush.kind >= IMAGE {
        return picture_color(brush, point);
    }
    if HAS_BLURS != 0u && brush.kind == BLURRED_BOX {
        return vec4f(blurred_box(brush.shape, point));
    }
    if HAS_GRADIENTS != 0u {
        return gradient_color(brush, point);
    }
    return vec4f();
}
