// A batch of filters, of which a launch runs one step each. `src/raster/filter/step.rs` explains
// the fields.

#include "raster/common/texel.h"

#define LOAD 0u
#define COPY 1u
#define CONVERT 2u
#define MATRIX 3u
#define TRANSFER 4u
#define BLEND 5u
#define ARITHMETIC 6u
#define GAUSSIAN 7u
#define NARROW_BOX 8u
#define WIDE_BOX 9u
#define LEAST 10u
#define GREATEST 11u
#define EXTEND 12u
#define CONVOLVE 13u
#define DISPLACE 14u
#define NOISE 15u
#define LIGHTING 16u

#define GAMMA 0u
#define DISCRETE 2u

#define FLOOD 0xffffffffu
#define RESULT 0xffffffffu

#define THREADS 256u

typedef struct {
    int4 crop;
    uint2 color;
    int2 shift;
    uint plane;
} Operand;

typedef struct {
    Operand operands[2];
    float4 terms;
    int4 crop;
    uint op, mode, output, padding;
} FilterStep;

typedef struct {
    int2 size, origin;
    uint first_group, groups, first_step, first_table, first_texel, first_sum, first_word, padding;
} FilterJob;

typedef struct {
    uint step_index, jobs;
} Params;

// The job that this workgroup belongs to, by binary search.
INLINE FilterJob own_job(Params params, const GLOBAL FilterJob *jobs) {
    uint found = 0u;
    for (uint count = params.jobs; count > 1u; count -= count / 2u) {
        uint middle = found + count / 2u;
        found = jobs[middle].first_group <= group_index() ? middle : found;
    }
    return jobs[found];
}

INLINE bool contains(int4 crop, int2 at) {
    return at.x >= crop.x && at.y >= crop.y && at.x < crop.z && at.y < crop.w;
}

INLINE uint texel_index(FilterJob job, int2 at) {
    return at.y * job.size.x + at.x;
}

INLINE uint plane_start(FilterJob job, uint plane) {
    return job.first_texel + plane * job.size.x * job.size.y;
}

// Where in the planes an operand has its texel `at`, which lies within its crop.
INLINE uint operand_index(FilterJob job, Operand operand, int2 at) {
    return plane_start(job, operand.plane) + texel_index(job, at - operand.shift);
}

INLINE uint2 load_texel(FilterJob job, const GLOBAL uint2 *planes, Operand operand, int2 at) {
    if (!contains(operand.crop, at)) {
        return make_uint2(0u, 0u);
    }
    return operand.plane == FLOOD ? operand.color : planes[operand_index(job, operand, at)];
}

// A unit step along the axis of a blur.
INLINE int2 blur_axis(uint mode) {
    return make_int2(mode != 1u, mode == 1u);
}
