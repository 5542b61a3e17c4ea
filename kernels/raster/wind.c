// A team for each cell: sums the winding along its row, finds the tiles that the item covers
// whole, counts an entry for every tile where the item shows, and lists the long pairs.

#include "raster/common/grid.h"

// Each member takes this many neighbouring tiles.
#define MEMBER_TILES (CELL_TILES / CELL_TEAM)

INLINE bool is_inside(int winding, uint style) {
    return ((style & EVEN_ODD ? winding & 1 : winding) != 0) != ((style & INVERTED) != 0u);
}

// The crossings of a cell's pairs from `first` up to `end`, where a member's own begin. Those add
// up to `own`. Every thread must call this together.
INLINE int crossings_before(const GLOBAL Pair *pairs, uint first, uint end, int own) {
    int sum = 0;
#if LANES > 1
    UNROLL for (uint distance = 1u; distance < CELL_TEAM; distance *= 2u) {
        int lower = from_lane_below(sum + own, distance);
        sum += thread_index() % CELL_TEAM >= distance ? lower : 0;
    }
#else
    for (uint pair = first; pair < end; pair++) {
        sum += pairs[pair].crossings;
    }
#endif
    return sum;
}

// The winding at the start of a cell, which is in that `column` of its row.
INLINE int entering(const GLOBAL Cell *cell, uint column) {
    int winding = 0;
    for (const GLOBAL Cell *earlier = cell - column; earlier <= cell; earlier++) {
        winding += earlier->entering;
    }
    return winding;
}

INLINE uint first_tile_of(Params params, Box box, uint row, uint column) {
    return (box.origin.y + row) * params.tiles.x + box.origin.x + column * CELL_TILES;
}

// Counts no fewer than a cell's entries. With no pairs to read, any tile after its first touched one
// may be inside. Nothing is drawn in such a frame, so the floors of its `tiles` are free to count theirs.
INLINE void bound_entries(GLOBAL uint *counters, GLOBAL Tile *tiles, const GLOBAL Cell *cell, Box box, uint column, uint style) {
    uint touched = cell->touched, width = box.extent.x - column * CELL_TILES, end = min(width, CELL_TILES);
    int winding = entering(cell, column);
    uint first = is_inside(winding, style) ? 0u : min((uint)popcount(~touched & (touched - 1u)), end);
    if (touched != 0u && width > CELL_TILES && !is_inside(winding + cell[1].entering, style)) {
        end -= clz(touched);
    }
    uint each = style & PUSH ? 2u : 1u, deep = deep_tile(counters[PAIRS]);
    atomic_add(&counters[ENTRY_BOUND], (end - first) * each);
    for (uint bit = first; bit < end; bit++) {
        uint before = atomic_add(&tiles[bit].floor, each);
        if (before < deep && before + each >= deep) {
            atomic_add(&counters[DEEP_TILES], 1u);
        }
    }
}

INLINE void list_long_pair(Params params, GLOBAL uint *counters, GLOBAL LongPair *long_pairs, uint pair, uint pieces, uint style) {
    uint parts = pieces >= 2u * PART && (params.options & SPLITS_PAIRS) ? pieces / PART : 0u;
    uint first = atomic_add(&counters[LONG_PAIRS], max(parts, 1u));
    for (uint part = 0u; part < max(parts, 1u); part++) {
        LongPair long_pair = {pair, style, part, parts};
        long_pairs[first + part] = long_pair;
    }
}

KERNEL(THREADS)(Params params, GLOBAL uint *counters, const GLOBAL Placement *restrict placements,
                const GLOBAL Item *restrict items, GLOBAL Cell *restrict cells, GLOBAL Pair *restrict pairs,
                GLOBAL Bucket *restrict buckets, GLOBAL Tile *restrict tiles, GLOBAL LongPair *restrict long_pairs) {
    uint faults = counters[FAULTS];
    FOR_EACH(index, faults != 0u && !(faults & ~LATE_OVERFLOWS) ? counters[CELLS] : 0u) {
        uint item = cells[index].item;
        Box box = box_of(placements[item]);
        uint row = (index - box.first_cell) / box.cells_per_row, column = (index - box.first_cell) % box.cells_per_row;
        bound_entries(counters, &tiles[first_tile_of(params, box, row, column)], &cells[index], box, column, items[item].style);
    }

    uint count = total(counters, CELLS), first_bit = thread_index() % CELL_TEAM * MEMBER_TILES;
    FOR_EACH_BLOCK(block, count * CELL_TEAM) {
        uint own_index = (block + thread_index()) / CELL_TEAM, index = min(own_index, count - 1u);
        GLOBAL Cell *cell = &cells[index];
        uint item = cell->item, touched = cell->touched, first_pair = cell->first_pair;
        Box box = box_of(placements[item]);
        uint style = items[item].style, pop_item = style & PUSH ? items[item].link : NONE;

        uint pair = pair_index(first_pair, touched, first_bit);
        int crossings[MEMBER_TILES], own = 0;
        uint pieces[MEMBER_TILES];
        UNROLL for (uint i = 0u; i < MEMBER_TILES; i++) {
            uint bit = first_bit + i;
            own += crossings[i] = touched >> bit & 1u ? pairs[pair_index(first_pair, touched, bit)].crossings : 0;
            pieces[i] = touched >> bit & 1u ? pairs[pair_index(first_pair, touched, bit)].pieces : 0u;
        }
        int winding = crossings_before(pairs, first_pair, pair, own);

        uint row = (index - box.first_cell) / box.cells_per_row, column = (index - box.first_cell) % box.cells_per_row;
        uint width = box.extent.x - column * CELL_TILES;
        if (own_index >= count || first_bit >= width) {
            continue;
        }
        winding += entering(cell, column);
        uint first_tile = first_tile_of(params, box, row, column), solid = 0u;
        UNROLL for (uint i = 0u; i < MEMBER_TILES; i++) {
            uint bit = first_bit + i, tile = first_tile + bit;
            if (touched >> bit & 1u) {
                if (pieces[i] >= LONG_PAIR && !(style & ALIASED)) {
                    list_long_pair(params, counters, long_pairs, pair, pieces[i], style);
                }
                pairs[pair++].winding = winding;
                winding += crossings[i];
            } else if (bit < width && is_inside(winding, style)) {
                solid |= 1u << bit;
                if (style & OCCLUDES) {
                    atomic_max(&tiles[tile].floor, item);
                }
            } else {
                continue;
            }
            atomic_add(&buckets[bucket_index(params, tile, item)].entries, 1u);
            if (pop_item != NONE) {
                atomic_add(&buckets[bucket_index(params, tile, pop_item)].entries, 1u);
            }
        }
        if (solid != 0u) {
            atomic_or(&cell->solid, solid);
        }
        if (first_bit == 0u) {
            cell->first_tile = first_tile;
            cell->pop_item = pop_item;
        }
    }
}
