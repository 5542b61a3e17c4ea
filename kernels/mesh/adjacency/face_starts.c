// A thread for each face, and one more: finds where it starts in traversal order, and marks the
// place before. The marks' prefix sum is the face at each place.

#include "mesh/common/params.h"

KERNEL(THREADS)(Params params, const GLOBAL uint *restrict positions, const GLOBAL uint *restrict face_first_loops,
                const GLOBAL uint *restrict loop_first_edges, GLOBAL uint *restrict face_starts,
                GLOBAL uint *restrict face_marks) {
    uint face = element(params);
    if (face >= params.end) {
        return;
    }
    uint start = params.half_edges;
    if (face < params.faces) {
        start = position_of(params, positions, loop_first_edges[face_first_loops[face]]);
    }
    face_starts[face] = start;
    if (start > 0u) {
        face_marks[start - 1u] = 1u;
    }
}
