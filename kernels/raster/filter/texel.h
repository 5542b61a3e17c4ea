// Reading a step's operands and tables, and writing its texels.

#include "raster/common/mix.h"
#include "raster/filter/step.h"

// What an operation without a case would paint. A test sees to it that there is none.
#define MAGENTA make_float4(1.0f, 0.0f, 1.0f, 1.0f)

INLINE float4 load_color(FilterJob job, const GLOBAL uint2 *planes, Operand operand, int2 at) {
    return from_shorts(load_texel(job, planes, operand, at));
}

// Four values of a step's table.
INLINE float4 table_row(FilterStep current, const GLOBAL float *tables, uint row) {
    const GLOBAL float *first = &tables[current.mode + 4u * row];
    return make_float4(first[0], first[1], first[2], first[3]);
}

INLINE float4 from_straight(float4 color) {
    return premultiply(clamp(color, 0.0f, 1.0f));
}

// A thread's texels go from here to the end of the plane, by `job.groups * THREADS`.
INLINE uint first_index(FilterJob job) {
    return (group_index() - job.first_group) * THREADS + thread_index();
}

INLINE int2 position_of(FilterJob job, uint index) {
    return make_int2(index % (uint)job.size.x, index / (uint)job.size.x);
}

INLINE void store_color(FilterJob job, uint output, GLOBAL uint2 *planes, GLOBAL uint *texels, uint index, float4 color) {
    uint2 words = join_shorts(convert_uint4(within_gamut(color) * 65535.0f + 0.5f));
    if (output == RESULT) {
        texels[job.first_word + 2u * index] = words.x;
        texels[job.first_word + 2u * index + 1u] = words.y;
    } else {
        planes[plane_start(job, output) + index] = words;
    }
}
