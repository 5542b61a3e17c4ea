// A workgroup for each part of a pair that is too long for one: marks its pieces, and puts the
// marks in their place for `cover` to add up.

#include "raster/fill/long_pair.h"

KERNEL(THREADS)(Params params, const GLOBAL uint *restrict counters, const GLOBAL LongPair *restrict long_pairs,
                const GLOBAL Pair *restrict pairs, GLOBAL uint2 *sorted_pieces) {
    SHARED CoverStorage storage;
    uint count = total(counters, LONG_PAIRS);
    for (uint index = group_index(); index < count; index += group_count()) {
        LongPair long_pair = long_pairs[index];
        if (long_pair.parts == 0u) {
            continue;
        }
        Pair pair = pairs[long_pair.pair];
        GLOBAL uint2 *pieces = &sorted_pieces[pair.first_piece + long_pair.part * PART];
        uint own = long_pair.part + 1u == long_pair.parts ? pair.pieces - long_pair.part * PART : PART;
        clear_planes(&storage);
        sync_group();
        mark_all_areas(&storage, pieces, IS_SAMPLED ? 0u : own);
        mark_all_samples(&storage, pieces, own);
        // The pieces have been read before any is overwritten.
        sync_group_and_memory();
        save_marks(&storage, (GLOBAL uint *)pieces);
        sync_group();
    }
}
