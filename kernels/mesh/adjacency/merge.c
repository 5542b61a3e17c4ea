// A thread for each slot: merges a group's sorted runs in pairs. A key's place is its own within
// its run, plus the keys of the other run that precede it.

#include "mesh/adjacency/order.h"

KERNEL(THREADS)(Params params, const GLOBAL uint *restrict edge_points, const GLOBAL uint *restrict first_edges,
                const GLOBAL uint *restrict ends, const GLOBAL uint *restrict unsorted, GLOBAL uint *restrict sorted,
                GLOBAL uint *restrict sorted_ends) {
    uint slot = element(params);
    if (slot >= params.end) {
        return;
    }
    Key key = key_at(unsorted, ends, slot);
    uint point = edge_points[key.edge], group_first = first_edges[point], group_end = first_edges[point + 1u];
    uint run = (slot - group_first) / params.run;
    uint other_first = min(group_first + (run ^ 1u) * params.run, group_end);
    uint low = other_first, high = min(other_first + params.run, group_end);
    while (low < high) {
        uint middle = (low + high) / 2u;
        if (precedes(key_at(unsorted, ends, middle), key)) {
            low = middle + 1u;
        } else {
            high = middle;
        }
    }
    put(sorted, sorted_ends, slot - run % 2u * params.run + (low - other_first), key);
}
