// A thread for each half-edge: finds its leader, the lowest half-edge between the same two points
// in either direction, which stands for the undirected edge.

#include "mesh/adjacency/find.h"

KERNEL(THREADS)(Params params, const GLOBAL uint *restrict first_edges, const GLOBAL uint *restrict edges_by_end,
                const GLOBAL uint *restrict sorted_ends, const GLOBAL uint *restrict edge_points,
                const GLOBAL uint *restrict ends, GLOBAL uint *restrict leaders) {
    uint edge = element(params);
    if (edge >= params.end) {
        return;
    }
    Groups groups = {first_edges, edges_by_end, sorted_ends};
    uint start = edge_points[edge], end = ends[edge];
    leaders[edge] = min(find(groups, start, end), find(groups, end, start));
}
