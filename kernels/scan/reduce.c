// A workgroup for each tile: adds it up.

#include "scan/tile.h"

KERNEL(THREADS)(Params params, const GLOBAL uint4 *restrict values, const GLOBAL uint *restrict last_values,
                GLOBAL uint *restrict totals) {
    SHARED ScanStorage storage;
    uint thread = thread_index();
    Input input = {values, last_values};
    uint4 quads[ROWS];
    load_tile(params, input, thread, group_index(), quads);
    uint sum = 0u;
    UNROLL for (uint row = 0; row < ROWS; row++) {
        sum = scan_add(sum, quad_total(quads[row]));
    }
    uint total = workgroup_scan(&storage, thread, sum).total;
    if (thread == 0u) {
        totals[params.first_tile + group_index()] = total;
    }
}
