// A thread for each face: puts a point at the mean of its corners.

#include "mesh/common/params.h"

KERNEL(THREADS)(Params params, const GLOBAL uint *restrict face_starts, const GLOBAL float4 *restrict terms,
                GLOBAL float4 *restrict new_points) {
    uint face = element(params);
    if (face >= params.end) {
        return;
    }
    uint start = face_starts[face];
    float4 mean = terms[start] / (float)(face_starts[face + 1u] - start);
    new_points[first_face_point(params) + face] = with_weight(mean, 1.0f);
}
