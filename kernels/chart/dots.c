// A thread for each position of a line: the width of its dot, if no segment shows it.

#include "chart/common/polyline.h"

typedef struct {
    uint rows;
    float dot, line_width;
} DotParams;

KERNEL(THREADS)(DotParams params, const GLOBAL float2 *polyline, GLOBAL float *sizes) {
    FOR_EACH(row, params.rows) {
        float2 next = point_at(polyline, params.rows, row + 1u);
        // The line may never leave a repeated point. If it does, this hides under its cap.
        float size = !is_point(next) ? params.dot : is_same(polyline[row], next) ? params.line_width : 0.0f;
        sizes[row] = is_point(point_at(polyline, params.rows, row - 1u)) ? 0.0f : size;
    }
}
