// A thread for each row: its position in pixels.

#include "chart/common/columns.h"

typedef struct {
    Columns columns;
} Params;

KERNEL(THREADS)(Params params, const GLOBAL uint *column0, const GLOBAL uint *column1, GLOBAL float2 *positions) {
    FOR_EACH(row, params.columns.rows) {
        positions[params.columns.first_row + row] = point_or_gap(load_position(COLUMN(0), COLUMN(1), row));
    }
}
