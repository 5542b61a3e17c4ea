// A thread for each row: its colour.

#include "chart/common/shade.h"

typedef struct {
    Columns columns;
    uint colors, missing;
    uint2 padding;
} Params;

KERNEL(THREADS)(Params params, const GLOBAL uint *column0, const GLOBAL uint *column1,
                const GLOBAL uint *column2, const GLOBAL uint *column3, const GLOBAL uint *table,
                GLOBAL uint *colors) {
    Shading shading = {COLUMN(0), COLUMN(1), COLUMN(2), COLUMN(3), table, params.colors, params.missing};
    FOR_EACH(row, params.columns.rows) {
        colors[params.columns.first_row + row] = pack_color(shade(&shading, row));
    }
}
