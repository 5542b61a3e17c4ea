// One step of a filter. `src/raster/filter/step.rs` explains the fields.

#include "raster/common/texel.h"

#define LOAD 0u
#define CONVERT 1u
#define OFFSET 2u
#define FLOOD 3u
#define MATRIX 4u
#define TRANSFER 5u
#define BLEND 6u
#define GAUSSIAN 8u
#define BOX 9u

#define GAMMA 0u
#define DISCRETE 2u

#define THREADS 256u

typedef struct {
    float4 values[4], terms;
    int4 crop;
    int2 size;
    uint op, mode;
    uint2 inputs;
    uint output, padding;
} FilterStep;

// Planes are pictures of the step's size, one after another: premultiplied, 16 bits a channel.
INLINE uint texel_index(FilterStep params, uint plane, int2 at) {
    return (plane * params.size.y + at.y) * params.size.x + at.x;
}

// Outside the plane there is nothing.
INLINE uint2 load_texel(FilterStep params, const GLOBAL uint2 *planes, uint plane, int2 at) {
    bool is_inside = at.x >= 0 && at.y >= 0 && at.x < params.size.x && at.y < params.size.y;
    return is_inside ? planes[texel_index(params, plane, at)] : make_uint2(0u, 0u);
}

// A unit step along the axis of a blur.
INLINE int2 blur_axis(FilterStep params) {
    return make_int2(params.mode != 1u, params.mode == 1u);
}
