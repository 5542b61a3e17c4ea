// A thread for each row: its marker's width in pixels, or zero.

#include "chart/common/columns.h"

// If not zero, the column maps to the square of the width, which is raised to this.
#ifndef LEAST_AREA
#define LEAST_AREA 0u
#endif

typedef struct {
    Columns columns;
} Params;

KERNEL(THREADS)(Params params, const GLOBAL uint *column0, GLOBAL float *sizes) {
    FOR_EACH(row, params.columns.rows) {
        float size = fmax(load(COLUMN(0), row).value, 0.0f);
        bool is_area = LEAST_AREA != 0u && size > 0.0f;
        sizes[params.columns.first_row + row] = is_area ? sqrt(fmax(size, (float)LEAST_AREA)) : size;
    }
}
