// A thread for each half-edge: a leader puts its edge's point at the mean of its ends and, unless
// it is on the boundary, of its two face points.

#include "mesh/common/params.h"

KERNEL(THREADS)(Params params, const GLOBAL uint *restrict uses, const GLOBAL uint *restrict partners,
                const GLOBAL uint *restrict edge_points, const GLOBAL uint *restrict ends,
                const GLOBAL uint *restrict edge_faces, const GLOBAL uint *restrict first_new_points,
                const GLOBAL float4 *restrict points, GLOBAL float4 *restrict new_points) {
    uint edge = element(params);
    if (edge >= params.end) {
        return;
    }
    if (uses[edge] == 0u) {
        return;
    }
    float4 point = 0.5f * (points[edge_points[edge]] + points[ends[edge]]);
    if (uses[edge] == 2u) {
        const GLOBAL float4 *face_points = new_points + first_face_point(params);
        point = 0.5f * point + 0.25f * (face_points[edge_faces[edge]] + face_points[edge_faces[partners[edge]]]);
    }
    new_points[first_new_points[edge]] = with_weight(point, 1.0f);
}
