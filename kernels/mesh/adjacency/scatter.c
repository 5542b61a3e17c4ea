// A thread for each half-edge: puts it in its start's group, in the order that `count` met them.

#include "mesh/common/params.h"

KERNEL(THREADS)(Params params, const GLOBAL uint *restrict edge_points, const GLOBAL uint *restrict first_edges,
                const GLOBAL uint *restrict ranks, GLOBAL uint *restrict grouped) {
    uint edge = element(params);
    if (edge >= params.end) {
        return;
    }
    grouped[first_edges[edge_points[edge]] + ranks[edge]] = edge;
}
