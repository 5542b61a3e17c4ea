// A thread for each place in traversal order: the last of a loop writes where the next one starts.

#include "mesh/common/params.h"

KERNEL(THREADS)(Params params, const GLOBAL uint *restrict loop_marks, const GLOBAL uint *restrict position_loops,
                GLOBAL uint *restrict loop_starts) {
    uint position = element(params);
    if (position >= params.end) {
        return;
    }
    if (loop_marks[position] != 0u || position + 1u == params.half_edges) {
        loop_starts[position_loops[position] + 1u] = position + 1u;
    }
}
