// A thread for each entry: finds its place in paint order by counting the earlier items in its
// bucket, and writes its command there. Most buckets are short, so this beats a sort. A long one
// goes to a whole workgroup, which sets a bit for each of its items and counts the bits.

#include "raster/common/grid.h"
#include "scan/workgroup.h"

// The items of a long bucket are ranked this many at a time.
#define WORDS_EACH 4u
#define BITSET_ITEMS (32u * WORDS_EACH * THREADS)

typedef struct {
    ScanStorage scan;
    uint bitset[WORDS_EACH * THREADS];
    // The slot of the first item in each word.
    uint word_slots[WORDS_EACH * THREADS];
} OrderStorage;

INLINE bool is_long(Bucket bucket) {
    return bucket.entries > THREADS;
}

INLINE Command command_of(const GLOBAL Pair *pairs, Entry entry, uint item) {
    Pair pair = {0u, 0u, 0, 0};
    if (entry.pair != NONE) {
        pair = pairs[entry.pair];
    }
    Command command = {pair.first_piece, pair.pieces, pair.winding, item};
    return command;
}

INLINE void write_command(GLOBAL Command *commands, GLOBAL Tile *tile, uint lowest_shown, uint slot, Command command) {
    commands[slot] = command;
    if (command.item == lowest_shown) {
        tile->first_command = slot;
    }
}

// Fills in `word_slots` from `first_slot` on, and returns the slot after the last.
INLINE uint scan_bitset(LOCAL OrderStorage *storage, uint first_slot) {
    uint first_word = thread_index() * WORDS_EACH, count = 0u;
    UNROLL for (uint own = 0u; own < WORDS_EACH; own++) {
        count += popcount(storage->bitset[first_word + own]);
    }
    Sums sums = workgroup_scan(&storage->scan, thread_index(), count);
    uint slot = first_slot + sums.before;
    UNROLL for (uint own = 0u; own < WORDS_EACH; own++) {
        storage->word_slots[first_word + own] = slot;
        slot += popcount(storage->bitset[first_word + own]);
    }
    return first_slot + sums.total;
}

KERNEL(THREADS)(Params params, const GLOBAL uint *restrict counters, const GLOBAL Pair *restrict pairs,
                const GLOBAL Bucket *restrict buckets, const GLOBAL uint *restrict keys,
                const GLOBAL Entry *restrict entries, GLOBAL Tile *restrict tiles, GLOBAL Command *restrict commands) {
    SHARED OrderStorage storage;
    uint count = total(counters, ENTRIES), thread = thread_index(), window = 1u << params.window_bits;
    FOR_EACH(index, count) {
        uint item = keys[index];
        Entry entry = entries[index];
        GLOBAL Tile *tile = &tiles[entry.bucket >> params.bucket_bits];
        uint lowest_shown = tile->floor;
        Bucket bucket = buckets[entry.bucket];
        if (item < lowest_shown || is_long(bucket)) {
            continue;
        }
        Command command = command_of(pairs, entry, item);
        uint slot = bucket.first_entry;
        for (uint other = 0u; other < bucket.entries; other++) {
            slot += keys[bucket.first_entry + other] < item;
        }
        write_command(commands, tile, lowest_shown, slot, command);
    }

    FOR_EACH_BLOCK(block, count) {
        // A long bucket that begins in this block holds the block's last entry.
        uint last = entries[min(block + THREADS, count) - 1u].bucket;
        Bucket bucket = buckets[last];
        GLOBAL Tile *tile = &tiles[last >> params.bucket_bits];
        uint items = is_long(bucket) && bucket.first_entry >= block ? window : 0u;
        uint first_slot = bucket.first_entry, end = bucket.first_entry + bucket.entries;
        for (uint first_item = 0u; first_item < items; first_item += BITSET_ITEMS) {
            UNROLL for (uint own = 0u; own < WORDS_EACH; own++) {
                storage.bitset[own * THREADS + thread] = 0u;
            }
            sync_group();
            for (uint index = bucket.first_entry + thread; index < end; index += THREADS) {
                uint bit = (keys[index] & (window - 1u)) - first_item;
                if (bit < BITSET_ITEMS) {
                    atomic_or(&storage.bitset[bit / 32u], 1u << bit % 32u);
                }
            }
            sync_group();
            first_slot = scan_bitset(&storage, first_slot);
            sync_group();
            uint lowest_shown = tile->floor;
            for (uint index = bucket.first_entry + thread; index < end; index += THREADS) {
                uint item = keys[index], bit = (item & (window - 1u)) - first_item;
                if (bit < BITSET_ITEMS && item >= lowest_shown) {
                    uint slot = storage.word_slots[bit / 32u] + popcount(storage.bitset[bit / 32u] & bits_below(bit % 32u));
                    write_command(commands, tile, lowest_shown, slot, command_of(pairs, entries[index], item));
                }
            }
            sync_group();
        }
    }
}
