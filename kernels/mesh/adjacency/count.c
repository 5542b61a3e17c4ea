// A thread for each half-edge: counts it at its start, and notes its end.

#include "mesh/common/params.h"

KERNEL(THREADS)(Params params, const GLOBAL uint *restrict edge_points, const GLOBAL uint *restrict clockwise_edges,
                GLOBAL uint *restrict valences, GLOBAL uint *restrict ranks, GLOBAL uint *restrict ends) {
    uint edge = element(params);
    if (edge >= params.end) {
        return;
    }
    uint start = edge_points[edge], end = edge_points[clockwise_edges[edge]];
    ranks[edge] = atomic_add(&valences[start], 1u);
    ends[edge] = end;
}
