// Adds each row's quantity to the totals of its cell: column 2, or a channel of its colour in a table.

#include "chart/common/modes.h"
#include "chart/common/totals.h"

// A row as the second word of a cell's totals.
INLINE uint word_of(Params params, const GLOBAL uint *table, float value) {
    float quantity = value > 0.0f ? fmin(value, FULL_QUANTITY) : 0.0f;
    if (params.colors != 0u) {
        quantity = (float)(table[min((uint)quantity, params.colors - 1u)] >> params.shift & 0xffu) * (FULL_QUANTITY / 255.0f);
    }
    return AGGREGATE == MEAN ? (uint)quantity : AGGREGATE == LEAST ? ~as_uint(quantity) : as_uint(quantity);
}

INLINE void add_to_cell(GLOBAL uint *totals, uint rows, uint low, uint high) {
    atomic_add(&totals[0], rows);
    if (AGGREGATE != MEAN) {
        atomic_max(&totals[1], low);
        return;
    }
    uint carried = high + (atomic_add(&totals[1], low) > ~low);
    if (carried > 0u) {
        atomic_add(&totals[2], carried);
    }
}

INLINE void add_to_mode(LOCAL uint *totals, uint word) {
    atomic_add(&totals[0], 1u);
    if (AGGREGATE != MEAN) {
        atomic_max(&totals[1], word);
    } else {
        atomic_add(&totals[1], word & 0xffffu);
        atomic_add(&totals[2], word >> 16);
    }
}

KERNEL(THREADS)(Params params, const GLOBAL uint *column0, const GLOBAL uint *column1, const GLOBAL uint *column2,
                const GLOBAL uint *table, GLOBAL uint *totals) {
    SHARED uint modes[THREADS];
    // Each mode's rows, and their extreme or the sums of their low and their high half words.
    SHARED uint mode_totals[THREADS][3];
    uint thread = thread_index(), rows = params.columns.rows;
    LOCAL uint *own = mode_totals[thread];
    for (uint first = group_index() * VOTING_ROWS; first < rows; first += group_count() * VOTING_ROWS) {
        own[0] = own[1] = own[2] = 0u;
        elect_modes(modes, cell_of(load_position(COLUMN(0), COLUMN(1), voting_row(first, rows)), params.cells));
        for (uint row = first + thread; row < min(first + VOTING_ROWS, rows); row += THREADS) {
            uint cell = cell_of(load_position(COLUMN(0), COLUMN(1), row), params.cells);
            Mapped value = load(COLUMN(2), row);
            if (cell == NO_CELL || !value.is_shown) {
                continue;
            }
            uint word = word_of(params, table, value.value);
            if (modes[slot_of(cell)] == cell) {
                add_to_mode(mode_totals[slot_of(cell)], word);
            } else {
                add_to_cell(&totals[3u * cell], 1u, word, 0u);
            }
        }
        sync_group();
        if (modes[thread] != NO_CELL) {
            add_to_cell(&totals[3u * modes[thread]], own[0], own[1] + (own[2] << 16), (own[2] + (own[1] >> 16)) >> 16);
        }
    }
}
