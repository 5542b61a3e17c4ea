// A thread for each face: makes it one loop of four consecutive half-edges.

#include "mesh/common/params.h"

KERNEL(THREADS)(Params params, GLOBAL uint *restrict new_face_first_loops, GLOBAL uint *restrict new_face_loop_counts,
                GLOBAL uint *restrict new_loop_first_edges, GLOBAL uint4 *restrict new_clockwise_edges) {
    uint face = element(params);
    if (face >= params.end) {
        return;
    }
    new_face_first_loops[face] = face;
    new_face_loop_counts[face] = 1u;
    new_loop_first_edges[face] = 4u * face;
    new_clockwise_edges[face] = 4u * face + make_uint4(1u, 2u, 3u, 0u);
}
