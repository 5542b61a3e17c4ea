// Moves each point towards its image under a matrix, as far as its weight says.

#include "mesh/points/four.h"

typedef struct {
    uint first;
    uint end;
    uint2 padding;
    // The rows of the host's matrix.
    float4 transposed[4];
} TransformParams;

// In the order of the CPU back end's additions.
INLINE float row_times(float4 row, float4 point) {
    return row.x * point.x + row.y * point.y + row.z * point.z + row.w;
}

KERNEL(THREADS)(TransformParams params, GLOBAL float4 *points) {
    float4 four[4];
    EACH_OF_FOUR(which) {
        uint at = point_index(params.first, which);
        four[which] = at < params.end ? points[at] : make_float4(0.0f, 0.0f, 0.0f, 0.0f);
    }
    EACH_OF_FOUR(which) {
        float4 point = four[which];
        float divisor = row_times(params.transposed[3], point);
        float4 image = make_float4(row_times(params.transposed[0], point) / divisor,
                                   row_times(params.transposed[1], point) / divisor,
                                   row_times(params.transposed[2], point) / divisor, 0.0f);
        float4 moved = (1.0f - point.w) * point + point.w * image;
        moved.w = point.w;
        uint at = point_index(params.first, which);
        if (at < params.end) {
            points[at] = moved;
        }
    }
}
