// The positions of a line in pixels, where NaN is a gap.

#import chart/common/point

@group(0) @binding(1) var<storage> polyline: array<vec2u>;

// Rows before the first and after the last are gaps too.
fn has_point(row: u32) -> bool {
    return row < params.rows && is_point(polyline[row]);
}

fn point_at(row: u32) -> vec2f {
    return bitcast<vec2f>(polyline[row]);
}
