// A thread for each half-edge: adds one to its leader's uses, and keeps the highest other half-edge
// on the edge with an atomic maximum.

#include "mesh/common/params.h"

KERNEL(THREADS)(Params params, const GLOBAL uint *restrict leaders, GLOBAL uint *restrict uses,
                GLOBAL uint *restrict partners) {
    uint edge = element(params);
    if (edge >= params.end) {
        return;
    }
    uint leader = leaders[edge];
    atomic_add(&uses[leader], 1u);
    if (edge != leader) {
        atomic_max(&partners[leader], edge);
    }
}
