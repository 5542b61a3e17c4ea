// A thread for each cell: gives every touched tile an empty pair. It also empties the tiles and
// their buckets.

#include "raster/common/allocate.h"

KERNEL(THREADS)(Params params, GLOBAL uint *counters, GLOBAL Cell *restrict cells, GLOBAL Pair *restrict pairs,
                uint pairs_bytes, GLOBAL Bucket *restrict buckets, GLOBAL Tile *restrict tiles) {
    SHARED HeapStorage storage;
    Heap heap = {counters, PAIRS, pairs_bytes / (uint)sizeof(Pair)};
    uint count = unless_failed(heap, counters[CELLS], LATE_OVERFLOWS);
    FOR_EACH(bucket, tile_count(params) << params.bucket_bits) {
        buckets[bucket].entries = 0u;
    }
    FOR_EACH(tile, tile_count(params)) {
        tiles[tile].floor = tiles[tile].next_run = 0u;
    }
    FOR_EACH_BLOCK(block, count) {
        uint cell = block + thread_index();
        uint touched = cell < count ? popcount(cells[cell].touched) : 0u;
        uint first_pair = allocate_together(&storage, heap, touched);
        if (touched > 0u && first_pair != NONE) {
            cells[cell].first_pair = first_pair;
            Pair empty = {0u, 0u, 0, 0};
            for (uint pair = first_pair; pair < first_pair + touched; pair++) {
                pairs[pair] = empty;
            }
        }
    }
}
