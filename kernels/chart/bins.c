// Counts each value into its bin. Keys are compared as integers, so no rounding moves a value
// over an edge.

#include "chart/common/columns.h"

#define MAX_BINS 4096u

typedef struct {
    Columns columns;
    uint bins;
    // The greatest key in the last bin.
    uint last_key;
    uint2 padding;
} Params;

// `starts` has the least key in each bin.
INLINE uint find_bin(const GLOBAL uint *starts, uint bins, uint key) {
    uint low = 0u;
    for (uint rest = bins; rest > 1u; rest -= rest / 2u) {
        low += starts[low + rest / 2u] <= key ? rest / 2u : 0u;
    }
    return low;
}

KERNEL(THREADS)(Params params, const GLOBAL uint *column0, const GLOBAL uint *starts, GLOBAL uint *counts) {
    SHARED uint group_counts[MAX_BINS];
    for (uint bin = thread_index(); bin < params.bins; bin += THREADS) {
        group_counts[bin] = 0u;
    }
    sync_group();
    Column values = COLUMN(0);
    FOR_EACH(row, params.columns.rows) {
        uint bits = load_bits(values, row), key = order_key(values, bits);
        if (is_shown(values, bits) && key >= starts[0] && key <= params.last_key) {
            atomic_add(&group_counts[find_bin(starts, params.bins, key)], 1u);
        }
    }
    sync_group();
    for (uint bin = thread_index(); bin < params.bins; bin += THREADS) {
        if (group_counts[bin] > 0u) {
            atomic_add(&counts[bin], group_counts[bin]);
        }
    }
}
