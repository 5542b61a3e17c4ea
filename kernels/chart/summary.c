// Counts the rows that every column can show, and finds each column's limits over those rows.

#include "chart/common/columns.h"

typedef struct {
    Columns columns;
} Params;

// The rows, then each column's greatest key, then each one's least with its bits flipped, so
// that all can start at zero.
#define TOTALS 9u

KERNEL(THREADS)(Params params, const GLOBAL uint *column0, const GLOBAL uint *column1,
                const GLOBAL uint *column2, const GLOBAL uint *column3, GLOBAL uint *totals) {
    SHARED uint group_totals[TOTALS];
    uint thread = thread_index(), own[TOTALS] = {0u};
    if (thread < TOTALS) {
        group_totals[thread] = 0u;
    }
    sync_group();

    Column columns[4] = {COLUMN(0), COLUMN(1), COLUMN(2), COLUMN(3)};
    FOR_EACH(row, params.columns.rows) {
        uint keys[4];
        bool is_whole = true;
        UNROLL for (uint index = 0u; index < 4u; index++) {
            uint bits = load_bits(columns[index], row);
            keys[index] = order_key(columns[index], bits);
            is_whole = is_whole && is_shown(columns[index], bits);
        }
        if (is_whole) {
            own[0]++;
            UNROLL for (uint index = 0u; index < 4u; index++) {
                own[1u + index] = max(own[1u + index], keys[index]);
                own[5u + index] = max(own[5u + index], ~keys[index]);
            }
        }
    }
    atomic_add(&group_totals[0], own[0]);
    UNROLL for (uint index = 1u; index < TOTALS; index++) {
        atomic_max(&group_totals[index], own[index]);
    }
    sync_group();

    if (thread == 0u) {
        atomic_add(&totals[0], group_totals[0]);
    } else if (thread < TOTALS) {
        atomic_max(&totals[thread], group_totals[thread]);
    }
}
