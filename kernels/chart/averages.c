// A thread for each cell of a density: the value that its totals stand for, or NaN.

#include "chart/common/grid.h"
#include "chart/common/totals.h"

typedef struct {
    uint cells;
    // The values of no quantity, and from there to a full one.
    float low, span;
} AverageParams;

KERNEL(THREADS)(AverageParams params, const GLOBAL uint *totals, GLOBAL float *values) {
    FOR_EACH(cell, params.cells) {
        uint count = totals[3u * cell], word = totals[3u * cell + 1u];
        float mean = ((float)totals[3u * cell + 2u] * 4294967296.0f + (float)word) / (float)count;
        float quantity = AGGREGATE == MEAN ? mean : as_float(AGGREGATE == LEAST ? ~word : word);
        values[cell] = count > 0u ? params.low + params.span * (quantity / FULL_QUANTITY) : as_float(0x7fc00000u);
    }
}
