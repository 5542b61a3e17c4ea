// Reading the caller's positions, sizes and colours, which the host copies into `columns`.

#include "raster/common/geometry.h"

enum { SHAPES, POLYLINE, LINKS };

// The word of a series that it is searched by.
#define SERIES_FIRST_HEAD 15u
// Data is held within this many pixels, which leaves floats room for its differences.
#define FARTHEST 1e30f

// `src/raster/records.rs` explains each field.
typedef struct {
    float4 matrix, shape_bounds;
    float2 offset;
    float reach;
    uint kind, block, draw, first_item, first_head, first_segment, shape_heads;
    uint points, positions, sizes, colors, axes, padding;
} Series;

typedef struct {
    // In pixels.
    float2 position;
    float size;
    // False if the position or the size is NaN or infinite, or the size is not above zero.
    bool is_valid;
} Sample;

INLINE float2 to_pixels(Params params, float2 point) {
    return transform(params.view, point) + convert_float2(params.shift) / (float)PIXEL;
}

// They follow the instances.
INLINE const GLOBAL Series *all_series(Params params, Geometry geometry) {
    return (const GLOBAL Series *)&ARRAY_AT(Instance, geometry, 4u, params.first_instance)[params.instances];
}

// The heads after those of the instances belong to the series, in order.
INLINE Series series_of_head(Params params, Geometry geometry, uint head) {
    const GLOBAL Series *series = all_series(params, geometry);
    const GLOBAL uint *first_heads = (const GLOBAL uint *)series + SERIES_FIRST_HEAD;
    return series[search(first_heads, sizeof(Series) / 4u, params.series, head - params.segments)];
}

// A point past either end is not valid.
INLINE Sample load_sample(Params params, const GLOBAL float *columns, const Series *run, uint index) {
    Sample sample = {float2_of(0.0f), 0.0f, false};
    if (index >= run->points) {
        return sample;
    }
    float2 at = make_float2(columns[run->positions + 2u * index], columns[run->positions + 2u * index + 1u]);
    float size = run->sizes == NONE ? 1.0f : columns[run->sizes + index];
    sample.is_valid = fabs(at.x) < INFINITY && fabs(at.y) < INFINITY && size < INFINITY && size > 0.0f;
    if (sample.is_valid) {
        // Shrinking both coordinates alike keeps the direction in which a far point lies.
        float4 gains = fabs(run->matrix);
        float gain = fmax(fmax(gains.x, gains.y), fmax(gains.z, gains.w));
        float excess = fmax(fmax(fabs(at.x), fabs(at.y)) / FARTHEST * gain, 1.0f);
        sample.position = to_pixels(params, transform(run->matrix, at / excess) + run->offset);
        sample.size = size;
    }
    return sample;
}

// What a point does to its shape.
INLINE float4 point_matrix(const GLOBAL float *columns, const Series *run, uint index, float size) {
    if (run->axes == NONE) {
        return make_float4(size, 0.0f, 0.0f, size);
    }
    float2 axis = make_float2(columns[run->axes + 2u * index], columns[run->axes + 2u * index + 1u]);
    float2 across = perpendicular(axis) * (size / length(axis));
    return make_float4(axis.x, axis.y, across.x, across.y);
}
