// The positions of a line in pixels, where NaN is a gap.

@group(0) @binding(1) var<storage> track: array<vec2u>;

// Rows before the first and after the last are gaps too.
fn is_on_track(row: u32) -> bool {
    return row < params.rows && (track[row].x & 0x7f800000u) != 0x7f800000u;
}

fn track_point(row: u32) -> vec2f {
    return bitcast<vec2f>(track[row]);
}
