// Perlin noise in four channels at once. `NoiseTable` in `src/raster/filter/step.rs` is its table.

#import raster/filter/texel

const LATTICE = 256u;
const FIRST_PERMUTED = 12u;
const FIRST_GRADIENT_ROW = (FIRST_PERMUTED + LATTICE) / 4u;

fn permuted(job: FilterJob, current: FilterStep, index: u32) -> u32 {
    return u32(tables[job.first_table + current.mode + FIRST_PERMUTED + index % LATTICE]);
}

// What the gradients at a corner of the lattice give at `offset` from it.
fn corner_slope(job: FilterJob, current: FilterStep, corner: vec2u, offset: vec2f) -> vec4f {
    let row = FIRST_GRADIENT_ROW + 2u * permuted(job, current, permuted(job, current, corner.x) + corner.y);
    return offset.x * table_row(job, current, row) + offset.y * table_row(job, current, row + 1u);
}

// `stitch` is the period in cells, and then the corner from which it is taken off.
fn octave(job: FilterJob, current: FilterStep, point: vec2f, stitch: vec4f) -> vec4f {
    let part = point - floor(point);
    let corners = floor(point).xyxy + vec4f(0.0, 0.0, 1.0, 1.0);
    let at = bitcast<vec4u>(vec4i(corners - select(vec4f(), stitch.xyxy, corners >= stitch.zwzw)));
    let eased = part * part * (3.0 - 2.0 * part);
    let above = mix(corner_slope(job, current, at.xy, part), corner_slope(job, current, at.zy, part - vec2f(1.0, 0.0)), eased.x);
    let below = mix(corner_slope(job, current, at.xw, part - vec2f(0.0, 1.0)), corner_slope(job, current, at.zw, part - 1.0), eased.x);
    return mix(above, below, eased.y);
}

fn perlin_noise(job: FilterJob, current: FilterStep, at: vec2i) -> vec4f {
    let placement = table_row(job, current, 0u);
    let kind = table_row(job, current, 2u);
    let is_fractal = kind.y != 0.0;
    let point = placement.xy + (vec2f(at) - current.terms.xy) * placement.zw;
    var sum = vec4f();
    for (var index = 0u; index < u32(kind.x); index++) {
        let scale = f32(1u << index);
        let value = octave(job, current, point * scale, table_row(job, current, 1u) * scale);
        sum += select(abs(value), value, is_fractal) / scale;
    }
    return premultiply(saturate(select(sum, 0.5 * sum + 0.5, is_fractal)));
}
