// A thread for each half-edge: gives its selection to its opposite, and its start to the next.

#include "mesh/reverse/opposite.h"

KERNEL(THREADS)(Params params, const GLOBAL uint *restrict positions, const GLOBAL uint *restrict position_loops,
                const GLOBAL uint *restrict loop_starts, const GLOBAL uint *restrict edge_points,
                const GLOBAL uint *restrict edge_selection, GLOBAL uint *restrict new_edge_points,
                GLOBAL uint *restrict new_clockwise_edges, GLOBAL uint *restrict new_edge_selection) {
    uint edge = element(params);
    if (edge >= params.end) {
        return;
    }
    Opposite opposite = opposite_of(position_loops, loop_starts, position_of(params, positions, edge));
    new_edge_points[opposite.next] = edge_points[edge];
    new_clockwise_edges[opposite.edge] = opposite.next;
    new_edge_selection[opposite.edge] = edge_selection[edge];
}
