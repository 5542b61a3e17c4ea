// A thread for each half-edge: counts the edges by how many half-edges they have.

#include "mesh/common/params.h"
#include "mesh/common/totals.h"
#include "scan/workgroup.h"

// Atomics on one word are serialised, so adding nothing is worth avoiding.
INLINE void add_any(GLOBAL uint *total, uint count) {
    if (count > 0u) {
        atomic_add(total, count);
    }
}

KERNEL(THREADS)(Params params, const GLOBAL uint *restrict uses, GLOBAL Totals *restrict totals) {
    SHARED ScanStorage storage;
    uint edge = element(params), count = edge < params.end ? uses[edge] : 0u;
    if (count > 2u) {
        atomic_max(&totals->non_manifold_sample, ~edge);
    }
    // A workgroup's three counts fit in ten bits each.
    uint kinds = (uint)(count > 0u) | (uint)(count == 1u) << 10 | (uint)(count > 2u) << 20;
    uint sums = workgroup_scan(&storage, thread_index(), kinds).total;
    if (thread_index() == 0u) {
        add_any(&totals->edges, sums & 1023u);
        add_any(&totals->boundary_edges, sums >> 10 & 1023u);
        add_any(&totals->non_manifold_edges, sums >> 20);
    }
}
