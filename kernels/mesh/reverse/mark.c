// A thread for each loop: finds where it starts in traversal order, and marks the place before.
// The marks' prefix sum is the rank of the loop at each place.

#include "mesh/common/params.h"

KERNEL(THREADS)(Params params, const GLOBAL uint *restrict positions, const GLOBAL uint *restrict loop_first_edges,
                GLOBAL uint *restrict new_loop_first_edges, GLOBAL uint *restrict loop_marks) {
    uint index = element(params);
    if (index >= params.end) {
        return;
    }
    uint start = position_of(params, positions, loop_first_edges[index]);
    new_loop_first_edges[index] = start;
    if (start > 0u) {
        loop_marks[start - 1u] = 1u;
    }
}
