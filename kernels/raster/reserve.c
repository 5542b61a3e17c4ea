// A thread for each bucket and each pair: turns their counts into ranges.

#include "raster/common/allocate.h"

// A tile's buckets all fall in one workgroup, so their ranges follow one another.
INLINE void write_range(Params params, GLOBAL Bucket *buckets, GLOBAL Tile *tiles, uint bucket, uint first, uint count) {
    // `scatter` counts the entries again as it writes them.
    Bucket empty = {first, 0u};
    buckets[bucket] = empty;
    uint tile = bucket >> params.bucket_bits;
    if (bucket == tile << params.bucket_bits) {
        tiles[tile].first_command = first;
    }
    if (bucket + 1u == (tile + 1u) << params.bucket_bits) {
        tiles[tile].end_command = first + count;
    }
}

KERNEL(THREADS)(Params params, GLOBAL uint *counters, GLOBAL Pair *restrict pairs, GLOBAL Bucket *restrict buckets,
                GLOBAL Tile *restrict tiles, uint commands_bytes) {
    SHARED HeapStorage storage;
    Heap entries = {counters, ENTRIES, commands_bytes / (uint)sizeof(Command)};
    // There is room for as many sorted pieces as unsorted ones.
    Heap sorted_pieces = {counters, SORTED_PIECES, NONE};
    uint bucket_count = tile_count(params) << params.bucket_bits;
    uint pairs_start = (bucket_count + THREADS - 1u) / THREADS * THREADS;
    uint end = unless_failed(entries, pairs_start + counters[PAIRS], 1u << ENTRIES | COUNTER_WRAPPED);
    FOR_EACH_BLOCK(block, end) {
        uint index = block + thread_index();
        bool is_bucket = index < bucket_count, is_pair = index >= pairs_start && index < end;
        uint count = is_bucket ? buckets[index].entries : is_pair ? pairs[index - pairs_start].pieces : 0u;
        uint first = allocate_together(&storage, block < pairs_start ? entries : sorted_pieces, count);
        if (is_bucket) {
            write_range(params, buckets, tiles, index, first, count);
        } else if (is_pair) {
            pairs[index - pairs_start].first_piece = first;
        }
    }
}
