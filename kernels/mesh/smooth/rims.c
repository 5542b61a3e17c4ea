// A thread for each half-edge: on the boundary, makes each of its ends known to the other. Two
// neighbours are only ever added, so their order does not matter.

#include "mesh/common/params.h"

INLINE void introduce(GLOBAL uint *rim_counts, GLOBAL uint *rims, uint point, uint neighbour) {
    uint ticket = atomic_add(&rim_counts[point], 1u);
    if (ticket < 2u) {
        rims[2u * point + ticket] = neighbour;
    }
}

KERNEL(THREADS)(Params params, const GLOBAL uint *restrict uses, const GLOBAL uint *restrict edge_points,
                const GLOBAL uint *restrict ends, GLOBAL uint *restrict rim_counts, GLOBAL uint *restrict rims) {
    uint edge = element(params);
    if (edge >= params.end) {
        return;
    }
    if (uses[edge] == 1u) {
        introduce(rim_counts, rims, edge_points[edge], ends[edge]);
        introduce(rim_counts, rims, ends[edge], edge_points[edge]);
    }
}
