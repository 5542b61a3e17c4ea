// A thread for each bucket and each pair: turns their counts into ranges, and counts deep tiles.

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
    // The counts of the threads before each.
    SHARED uint before[THREADS];
    Heap deep_tiles = {counters, DEEP_TILES, params.options & SPLITS_TILES ? NONE : 0u};
    Heap entries = {counters, ENTRIES, commands_bytes / (uint)sizeof(Command)};
    // There is room for as many sorted pieces as unsorted ones.
    Heap sorted_pieces = {counters, SORTED_PIECES, NONE};
    uint bucket_count = tile_count(params) << params.bucket_bits;
    uint pairs_start = (bucket_count + THREADS - 1u) / THREADS * THREADS;
    uint end = unless_failed(entries, pairs_start + counters[PAIRS], 1u << ENTRIES | 1u << DEEP_TILES | COUNTER_WRAPPED);
    FOR_EACH_BLOCK(block, end) {
        uint index = block + thread_index();
        bool is_bucket = index < bucket_count, is_pair = index >= pairs_start && index < end;
        uint count = is_bucket ? buckets[index].entries : is_pair ? pairs[index - pairs_start].pieces : 0u;
        Sums sums = workgroup_scan(&storage.scan, thread_index(), count);
        before[thread_index()] = sums.before;
        uint first = allocate_scanned(&storage, block < pairs_start ? entries : sorted_pieces, sums);
        if (is_bucket) {
            write_range(params, buckets, tiles, index, first, count);
            uint last = bits_below(params.bucket_bits);
            if ((index & last) == last && sums.before + count - before[thread_index() - last] >= deep_tile(end - pairs_start)) {
                allocate(deep_tiles, 1u);
            }
        } else if (is_pair) {
            pairs[index - pairs_start].first_piece = first;
        }
    }
}
