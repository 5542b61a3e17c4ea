// Finds the size of a field's longest vector, and counts the sizes by some of their leading bits.
// Floats that are not negative sort as their bits do.

#include "chart/common/vector.h"

#define DIGITS 32u

// `src/chart/geometry/arrows.rs` explains the fields.
typedef struct {
    Columns columns;
    uint shift, first_digit;
    uint2 padding;
} SizeParams;

// `totals` has the count of each digit, and then the longest.
KERNEL(THREADS)(SizeParams params, const GLOBAL uint *column0, const GLOBAL uint *column1,
                const GLOBAL uint *column2, const GLOBAL uint *column3, GLOBAL uint *totals) {
    SHARED uint group_totals[DIGITS + 1u];
    uint thread = thread_index(), longest = 0u;
    if (thread <= DIGITS) {
        group_totals[thread] = 0u;
    }
    sync_group();
    FOR_EACH(row, params.columns.rows) {
        Vector vector = load_vector(load_position(COLUMN(0), COLUMN(1), row), COLUMN(2), COLUMN(3), row);
        uint bits = vector.is_shown ? as_uint(vector.size) : 0u, digit = (bits >> params.shift) - params.first_digit;
        longest = max(longest, bits);
        if (bits != 0u && digit < DIGITS) {
            atomic_add(&group_totals[digit], 1u);
        }
    }
    atomic_max(&group_totals[DIGITS], longest);
    sync_group();
    if (thread < DIGITS) {
        atomic_add(&totals[thread], group_totals[thread]);
    } else if (thread == DIGITS) {
        atomic_max(&totals[thread], group_totals[thread]);
    }
}
