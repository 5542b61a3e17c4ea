// Adds each row's quantity to the totals of its cell: column 2, or a channel of its colour in a table.

#include "chart/common/density.h"
#include "chart/common/totals.h"

KERNEL(THREADS)(Params params, const GLOBAL uint *column0, const GLOBAL uint *column1, const GLOBAL uint *column2,
                const GLOBAL uint *table, GLOBAL uint *totals) {
    FOR_EACH(row, params.columns.rows) {
        uint cell = cell_of(load_position(COLUMN(0), COLUMN(1), row), params.cells);
        Mapped value = load(COLUMN(2), row);
        if (cell == NO_CELL || !value.is_shown) {
            continue;
        }
        float quantity = value.value > 0.0f ? fmin(value.value, FULL_QUANTITY) : 0.0f;
        if (params.colors != 0u) {
            quantity = (float)(table[min((uint)quantity, params.colors - 1u)] >> params.shift & 0xffu) * (FULL_QUANTITY / 255.0f);
        }
        atomic_add(&totals[3u * cell], 1u);
        if (AGGREGATE != MEAN) {
            atomic_max(&totals[3u * cell + 1u], AGGREGATE == LEAST ? ~as_uint(quantity) : as_uint(quantity));
        } else if (atomic_add(&totals[3u * cell + 1u], (uint)quantity) > ~(uint)quantity) {
            atomic_add(&totals[3u * cell + 2u], 1u);
        }
    }
}
