// From a block's space to the frame's, and from there to pixels. Polygons come out the same to the
// bit on every back end, so each operation on a point is rounded by itself.

#import raster/common/records

// Hides a value from the compiler, which could otherwise fuse or reorder the operations around it.
fn rounded(value: vec2f) -> vec2f {
    let zero = params.items >> 31u;
    return bitcast<vec2f>(bitcast<vec2u>(value) | vec2u(zero));
}

fn apply(matrix: vec4f, offset: vec2f, point: vec2f) -> vec2f {
    return rounded(rounded(rounded(matrix.xy * point.x) + rounded(matrix.zw * point.y)) + offset);
}

fn to_fixed(point: vec2f) -> vec2i {
    let view = params.view * f32(PIXEL);
    return vec2i(round(view.xy * point.x)) + vec2i(round(view.zw * point.y)) + params.shift;
}

fn to_pixels(point: vec2f) -> vec2f {
    return as_matrix(params.view) * point + vec2f(params.shift) / f32(PIXEL);
}

// The box around a transformed one, both as left, top, right, bottom.
fn transform_box(matrix: mat2x2f, offset: vec2f, box: vec4f) -> vec4f {
    let along_x = matrix[0].xyxy * box.xxzz;
    let along_y = matrix[1].xyxy * box.yyww;
    let low = min(along_x.xy, along_x.zw) + min(along_y.xy, along_y.zw);
    let high = max(along_x.xy, along_x.zw) + max(along_y.xy, along_y.zw);
    return vec4f(low, high) + offset.xyxy;
}
