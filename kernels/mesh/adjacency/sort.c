// A thread for each slot: sorts each RUN slots of a point's group, by counting the earlier keys.

#include "mesh/adjacency/order.h"

KERNEL(THREADS)(Params params, const GLOBAL uint *restrict edge_points, const GLOBAL uint *restrict first_edges,
                const GLOBAL uint *restrict ends, const GLOBAL uint *restrict unsorted, GLOBAL uint *restrict sorted,
                GLOBAL uint *restrict sorted_ends) {
    uint slot = element(params);
    if (slot >= params.end) {
        return;
    }
    Key key = key_at(unsorted, ends, slot);
    uint point = edge_points[key.edge];
    uint first = slot - (slot - first_edges[point]) % RUN, end = min(first + RUN, first_edges[point + 1u]);
    uint place = first;
    for (uint other = first; other < end; other++) {
        place += precedes(key_at(unsorted, ends, other), key);
    }
    put(sorted, sorted_ends, place, key);
}
