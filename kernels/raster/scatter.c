// Fills the ranges that `reserve` made. A team for each cell writes its entries to their buckets,
// and a thread for each piece moves it next to the other pieces of its pair.

#include "raster/common/grid.h"

#define MEMBER_TILES (CELL_TILES / CELL_TEAM)

// Writes `item` into a member's share of the cell's tiles. It asks for all its slots before it
// uses the first, so it waits for memory once.
INLINE void scatter_cell(Params params, GLOBAL Bucket *buckets, GLOBAL uint *keys, GLOBAL Entry *entries, Cell cell,
                         uint item, uint member) {
    uint shown = cell.touched | cell.solid, starts[MEMBER_TILES], tickets[MEMBER_TILES];
    UNROLL for (uint i = 0u; i < MEMBER_TILES; i++) {
        uint bit = member + i * CELL_TEAM;
        if (shown >> bit & 1u) {
            GLOBAL Bucket *bucket = &buckets[bucket_index(params, cell.first_tile + bit, item)];
            starts[i] = bucket->first_entry;
            tickets[i] = atomic_add(&bucket->entries, 1u);
        }
    }
    UNROLL for (uint i = 0u; i < MEMBER_TILES; i++) {
        uint bit = member + i * CELL_TEAM;
        if (shown >> bit & 1u) {
            uint pair = cell.solid >> bit & 1u ? NONE : pair_index(cell.first_pair, cell.touched, bit);
            Entry entry = {pair, bucket_index(params, cell.first_tile + bit, item)};
            keys[starts[i] + tickets[i]] = item;
            entries[starts[i] + tickets[i]] = entry;
        }
    }
}

KERNEL(THREADS)(Params params, const GLOBAL uint *restrict counters, const GLOBAL Cell *restrict cells,
                const GLOBAL Piece *restrict pieces, const GLOBAL Pair *restrict pairs,
                GLOBAL Bucket *restrict buckets, GLOBAL uint *restrict keys, GLOBAL Entry *restrict entries,
                GLOBAL uint2 *restrict sorted_pieces) {
    uint cell_threads = total(counters, CELLS) * CELL_TEAM, count = cell_threads + total(counters, PIECES);
    FOR_EACH(index, count) {
        if (index < cell_threads) {
            Cell cell = cells[index / CELL_TEAM];
            scatter_cell(params, buckets, keys, entries, cell, cell.item, index % CELL_TEAM);
            // A layer is popped in exactly the tiles where it is pushed.
            if (cell.pop_item != NONE) {
                scatter_cell(params, buckets, keys, entries, cell, cell.pop_item, index % CELL_TEAM);
            }
        } else {
            Piece piece = pieces[index - cell_threads];
            if (piece.target_index != NONE) {
                sorted_pieces[pairs[piece.target_index].first_piece + piece.slot] = piece.ends;
            }
        }
    }
}
