// Reading the caller's positions, sizes and colours, which the host copies into `columns`.

#import raster/common/geometry
#import raster/common/view

@group(0) @binding(8) var<storage> columns: array<u32>;

// Data is held within this many pixels, which leaves floats room for its differences.
const FARTHEST = 1e30f;

struct Sample {
    // In pixels.
    position: vec2f,
    size: f32,
    // False if the position or the size is NaN or infinite, or the size is not above zero.
    is_valid: bool,
}

// Drivers may assume that floats are finite, so the test is on the bits.
fn is_finite(bits: vec3u) -> bool {
    return all((bits & vec3u(0x7f800000u)) != vec3u(0x7f800000u));
}

fn load_sample(run: Series, index: u32) -> Sample {
    var bits = vec3u(columns[run.positions + 2u * index], columns[run.positions + 2u * index + 1u], 0x3f800000u);
    if run.sizes != NONE {
        bits.z = columns[run.sizes + index];
    }
    let values = bitcast<vec3f>(bits);
    if !is_finite(bits) || values.z <= 0.0 {
        return Sample();
    }
    // Shrinking both coordinates alike keeps the direction in which a far point lies.
    let gain = max(max(abs(run.matrix.x), abs(run.matrix.y)), max(abs(run.matrix.z), abs(run.matrix.w)));
    let excess = max(max(abs(values.x), abs(values.y)) / FARTHEST * gain, 1.0);
    return Sample(to_pixels(as_matrix(run.matrix) * (values.xy / excess) + run.offset), values.z, true);
}

// What a point does to its shape.
fn point_matrix(run: Series, index: u32, size: f32) -> mat2x2f {
    if run.axes == NONE {
        return mat2x2f(size, 0.0, 0.0, size);
    }
    let axis = bitcast<vec2f>(vec2u(columns[run.axes + 2u * index], columns[run.axes + 2u * index + 1u]));
    return mat2x2f(axis, vec2f(-axis.y, axis.x) * (size / length(axis)));
}
