// Counts each row into the cell that it falls in.

#include "chart/common/density.h"

KERNEL(THREADS)(Params params, const GLOBAL uint *column0, const GLOBAL uint *column1, GLOBAL uint *counts) {
    // Atomics on one cell run one after another, so a thread adds up its repeats first.
    uint cell = 0u, repeats = 0u;
    FOR_EACH(row, params.columns.rows) {
        uint next = cell_of(load_position(COLUMN(0), COLUMN(1), row), params.cells);
        if (next == NO_CELL) {
            continue;
        }
        if (next != cell && repeats > 0u) {
            atomic_add(&counts[cell], repeats);
            repeats = 0u;
        }
        cell = next;
        repeats++;
    }
    if (repeats > 0u) {
        atomic_add(&counts[cell], repeats);
    }
}
