// A thread for each half-edge: if it is selected, claims its edge. The claim is the complement of
// its position, so the earliest is the greatest and zero means unclaimed.

#include "mesh/common/params.h"

KERNEL(THREADS)(Params params, const GLOBAL uint *restrict positions, const GLOBAL uint *restrict edge_selection,
                const GLOBAL uint *restrict leaders, GLOBAL uint *restrict claims) {
    uint edge = element(params);
    if (edge >= params.end) {
        return;
    }
    if (params.splits_all || edge_selection[edge]) {
        atomic_max(&claims[leaders[edge]], ~position_of(params, positions, edge));
    }
}
