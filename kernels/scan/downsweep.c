// A workgroup for each tile: scans it, starting from a sum that an earlier launch worked out.

#include "scan/tile_scan.h"

// `starts` holds the exclusive prefix sums of the tiles' totals.
KERNEL(THREADS)(Params params, const GLOBAL uint4 *restrict values, const GLOBAL uint *restrict last_values,
                GLOBAL uint4 *restrict sums, GLOBAL uint *restrict last_sums, const GLOBAL uint *restrict starts) {
    SHARED TileStorage storage;
    uint thread = thread_index(), tile = group_index();
    Input input = {values, last_values};
    uint4 quads[ROWS];
    load_tile(params, input, thread, tile, quads);
    uint start = starts[params.first_tile + tile];
    scan_tile(&storage, thread, quads);
    sync_group();
    store_tile(params, &storage, thread, tile, quads, start, sums, last_sums);
}
