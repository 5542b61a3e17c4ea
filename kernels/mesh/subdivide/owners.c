// A thread for each half-edge: finds each edge's owner with an atomic maximum over the selected
// ones. The key is the complement of the position, so the earliest wins and zero means none.

#include "mesh/common/params.h"

KERNEL(THREADS)(Params params, const GLOBAL uint *restrict positions, const GLOBAL uint *restrict edge_selection,
                const GLOBAL uint *restrict leaders, GLOBAL uint *restrict owner_keys) {
    uint edge = element(params);
    if (edge >= params.end) {
        return;
    }
    if (params.splits_all || edge_selection[edge]) {
        atomic_max(&owner_keys[leaders[edge]], ~position_of(params, positions, edge));
    }
}
