// Counts each row into the cell that it falls in.

#include "chart/common/modes.h"

KERNEL(THREADS)(Params params, const GLOBAL uint *column0, const GLOBAL uint *column1, GLOBAL uint *counts) {
    SHARED uint modes[THREADS], mode_rows[THREADS];
    uint thread = thread_index(), rows = params.columns.rows;
    for (uint first = group_index() * VOTING_ROWS; first < rows; first += group_count() * VOTING_ROWS) {
        mode_rows[thread] = 0u;
        elect_modes(modes, cell_of(load_position(COLUMN(0), COLUMN(1), voting_row(first, rows)), params.cells));
        for (uint row = first + thread; row < min(first + VOTING_ROWS, rows); row += THREADS) {
            uint cell = cell_of(load_position(COLUMN(0), COLUMN(1), row), params.cells);
            if (cell != NO_CELL && modes[slot_of(cell)] == cell) {
                atomic_add(&mode_rows[slot_of(cell)], 1u);
            } else if (cell != NO_CELL) {
                atomic_add(&counts[cell], 1u);
            }
        }
        sync_group();
        if (modes[thread] != NO_CELL) {
            atomic_add(&counts[modes[thread]], mode_rows[thread]);
        }
    }
}
