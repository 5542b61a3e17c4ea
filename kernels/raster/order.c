// A thread for each entry: finds its place in paint order by counting the earlier items in its
// bucket, and writes its command there. Buckets are short, so this beats a sort.

#include "raster/common/grid.h"

KERNEL(THREADS)(Params params, const GLOBAL uint *restrict counters, const GLOBAL Pair *restrict pairs,
                const GLOBAL Bucket *restrict buckets, const GLOBAL uint *restrict keys,
                const GLOBAL Entry *restrict entries, GLOBAL Tile *restrict tiles, GLOBAL Command *restrict commands) {
    uint count = total(counters, ENTRIES);
    FOR_EACH(index, count) {
        uint item = keys[index];
        Entry entry = entries[index];
        GLOBAL Tile *tile = &tiles[entry.bucket >> params.bucket_bits];
        uint lowest_shown = tile->floor;
        Bucket bucket = buckets[entry.bucket];
        if (item < lowest_shown) {
            continue;
        }
        Pair pair = {0u, 0u, 0, 0};
        if (entry.pair != NONE) {
            pair = pairs[entry.pair];
        }
        uint slot = bucket.first_entry;
        for (uint other = 0u; other < bucket.entries; other++) {
            slot += keys[bucket.first_entry + other] < item;
        }
        Command command = {pair.first_piece, pair.pieces, pair.winding, item};
        commands[slot] = command;
        if (item == lowest_shown) {
            tile->first_command = slot;
        }
    }
}
