// A thread for each 32 rows of a line: writes the positions of those that `decimate` kept.

#include "chart/common/columns.h"

typedef struct {
    Columns columns;
} Params;

// For each word of `is_kept`, `ends` has the bits that are set up to its end.
KERNEL(THREADS)(Params params, const GLOBAL uint *column0, const GLOBAL uint *column1,
                const GLOBAL uint *is_kept, const GLOBAL uint *ends, GLOBAL float2 *positions) {
    FOR_EACH(own, (params.columns.rows + 31u) / 32u) {
        uint word = params.columns.first_row / 32u + own;
        for (uint rest = is_kept[word]; rest != 0u; rest &= rest - 1u) {
            uint row = 32u * own + popcount(~rest & (rest - 1u));
            positions[ends[word] - popcount(rest)] = point_or_gap(load_position(COLUMN(0), COLUMN(1), row));
        }
    }
}
