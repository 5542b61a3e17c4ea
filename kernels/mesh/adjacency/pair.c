// A thread for each half-edge: finds its companion.

#include "mesh/adjacency/find.h"

KERNEL(THREADS)(Params params, const GLOBAL uint *restrict first_edges, const GLOBAL uint *restrict edges_by_end,
                const GLOBAL uint *restrict sorted_ends, const GLOBAL uint *restrict edge_points,
                const GLOBAL uint *restrict ends, GLOBAL uint *restrict companions, GLOBAL uint *restrict boundaries) {
    uint edge = element(params);
    if (edge >= params.end) {
        return;
    }
    Groups groups = {first_edges, edges_by_end, sorted_ends};
    uint companion = find(groups, ends[edge], edge_points[edge]);
    companions[edge] = companion == NONE ? edge : companion;
    boundaries[edge] = companion == NONE;
}
