// A thread for each vector: an instance of the longest arrow, shortened and thinned, or a dot.

#include "chart/common/vector.h"

// `src/chart/geometry/arrows.rs` explains the fields.
typedef struct {
    Columns columns;
    float longest, least_share, dot;
    uint is_normalized;
} Params;

KERNEL(THREADS)(Params params, const GLOBAL uint *column0, const GLOBAL uint *column1,
                const GLOBAL uint *column2, const GLOBAL uint *column3, GLOBAL float2 *positions,
                GLOBAL float *sizes, GLOBAL float2 *axes, GLOBAL float *dots) {
    FOR_EACH(row, params.columns.rows) {
        Position start = load_position(COLUMN(0), COLUMN(1), row);
        Vector vector = load_vector(start, COLUMN(2), COLUMN(3), row);
        float share = params.is_normalized ? sign(vector.size) : fmin(vector.size / params.longest, 1.0f);
        bool is_dot = share < params.least_share;
        start.is_shown = vector.is_shown;

        uint index = params.columns.first_row + row;
        positions[index] = point_or_gap(start);
        sizes[index] = is_dot ? 0.0f : sqrt(share);
        axes[index] = share * vector.direction;
        dots[index] = is_dot ? params.dot : 0.0f;
    }
}
