// From the encoding's space to the frame's.

#import raster/common/records

// Each product is rounded by itself. A fused multiply-add would round differently from the twin.
fn to_fixed(point: vec2f) -> vec2i {
    let view = params.view * f32(PIXEL);
    return vec2i(round(view.xy * point.x)) + vec2i(round(view.zw * point.y)) + params.shift;
}

fn to_pixels(point: vec2f) -> vec2f {
    return as_matrix(params.view) * point + vec2f(params.shift) / f32(PIXEL);
}

// The box in pixels around a box of the encoding, both as left, top, right, bottom.
fn box_to_pixels(box: vec4f) -> vec4f {
    let along_x = params.view.xyxy * box.xxzz;
    let along_y = params.view.zwzw * box.yyww;
    let low = min(along_x.xy, along_x.zw) + min(along_y.xy, along_y.zw);
    let high = max(along_x.xy, along_x.zw) + max(along_y.xy, along_y.zw);
    return vec4f(low, high) + vec2f(params.shift).xyxy / f32(PIXEL);
}
