// A thread for each half-edge: counts it at its leader, and makes itself known there.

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
