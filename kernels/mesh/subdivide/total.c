// One thread: stores for the host how many half-edges and edges are split.

#include "mesh/common/params.h"
#include "mesh/common/totals.h"

KERNEL(1)(Params params, const GLOBAL uint *restrict splits_before, const GLOBAL uint *restrict owners_before,
          GLOBAL Totals *restrict totals) {
    totals->splits = splits_before[params.half_edges];
    totals->owners = owners_before[params.half_edges];
}
