// Perlin noise in four channels at once. `NoiseTable` in `src/raster/filter/step.rs` is its table.

#include "raster/filter/texel.h"

#define LATTICE 256u
#define FIRST_PERMUTED 12u
#define FIRST_GRADIENT_ROW ((FIRST_PERMUTED + LATTICE) / 4u)

// What the gradients at a corner of the lattice give at `x`, `y` from it.
INLINE float4 corner_slope(FilterStep current, const GLOBAL float *tables, uint column, uint row, float x, float y) {
    const GLOBAL float *permutation = &tables[current.mode + FIRST_PERMUTED];
    uint first = FIRST_GRADIENT_ROW + 2u * (uint)permutation[((uint)permutation[column % LATTICE] + row) % LATTICE];
    return x * table_row(current, tables, first) + y * table_row(current, tables, first + 1u);
}

INLINE uint stitched(float corner, float period, float wrap) {
    return (uint)convert_int_sat(corner >= wrap ? corner - period : corner);
}

// `stitch` is the period in cells, and then the corner from which it is taken off.
INLINE float4 octave(FilterStep current, const GLOBAL float *tables, float2 point, float4 stitch) {
    float2 cell = floor(point), part = point - cell, eased = part * part * (3.0f - 2.0f * part);
    uint left = stitched(cell.x, stitch.x, stitch.z), right = stitched(cell.x + 1.0f, stitch.x, stitch.z);
    uint top = stitched(cell.y, stitch.y, stitch.w), bottom = stitched(cell.y + 1.0f, stitch.y, stitch.w);
    float4 above = mix(corner_slope(current, tables, left, top, part.x, part.y),
                       corner_slope(current, tables, right, top, part.x - 1.0f, part.y), eased.x);
    float4 below = mix(corner_slope(current, tables, left, bottom, part.x, part.y - 1.0f),
                       corner_slope(current, tables, right, bottom, part.x - 1.0f, part.y - 1.0f), eased.x);
    return mix(above, below, eased.y);
}

INLINE float4 perlin_noise(FilterStep current, const GLOBAL float *tables, int2 at) {
    float4 placement = table_row(current, tables, 0u), kind = table_row(current, tables, 2u), sum = float4_of(0.0f);
    float2 point = make_float2(placement.x + ((float)at.x - current.terms.x) * placement.z,
                               placement.y + ((float)at.y - current.terms.y) * placement.w);
    bool is_fractal = kind.y != 0.0f;
    for (uint index = 0u; index < (uint)kind.x; index++) {
        float scale = (float)(1u << index);
        float4 value = octave(current, tables, point * scale, table_row(current, tables, 1u) * scale);
        sum += (is_fractal ? value : fabs(value)) / scale;
    }
    return from_straight(is_fractal ? 0.5f * sum + 0.5f : sum);
}
