// A thread for each half-edge: on the boundary, appends each of its ends to the other's list of
// neighbours. The two in a list are only summed, so their order does not matter.

#include "mesh/common/params.h"

INLINE void add_neighbour(GLOBAL uint *neighbour_counts, GLOBAL uint *boundary_neighbours, uint point, uint neighbour) {
    uint rank = atomic_add(&neighbour_counts[point], 1u);
    if (rank < 2u) {
        boundary_neighbours[2u * point + rank] = neighbour;
    }
}

KERNEL(THREADS)(Params params, const GLOBAL uint *restrict uses, const GLOBAL uint *restrict edge_points,
                const GLOBAL uint *restrict ends, GLOBAL uint *restrict neighbour_counts, GLOBAL uint *restrict boundary_neighbours) {
    uint edge = element(params);
    if (edge >= params.end) {
        return;
    }
    if (uses[edge] == 1u) {
        add_neighbour(neighbour_counts, boundary_neighbours, edge_points[edge], ends[edge]);
        add_neighbour(neighbour_counts, boundary_neighbours, ends[edge], edge_points[edge]);
    }
}
