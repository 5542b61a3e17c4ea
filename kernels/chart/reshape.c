// A thread for each position of a line: two positions of its steps, or of the outline of what lies
// above it. `src/chart/geometry/reshape.rs` explains the fields.

#include "chart/common/polyline.h"

#ifndef MAKES_OUTLINE
#define MAKES_OUTLINE 0u
#endif
// An outline closes along this height, outside the area.
#define OUTLINE_TOP -8.0f

typedef struct {
    uint rows, first, is_reversed;
    float share;
} Params;

KERNEL(THREADS)(Params params, const GLOBAL float2 *polyline, GLOBAL float2 *pairs) {
    // An outline also has the gaps before the first row and after the last.
    uint count = params.rows + 2u * MAKES_OUTLINE;
    FOR_EACH(index, count) {
        uint row = index - MAKES_OUTLINE;
        float2 at = point_at(polyline, params.rows, row), start = at, end = at;
        float2 before = point_at(polyline, params.rows, row - 1u), after = point_at(polyline, params.rows, row + 1u);
        if (MAKES_OUTLINE && !is_point(at)) {
            start = make_float2(is_point(before) ? before.x : 0.0f, OUTLINE_TOP);
            end = make_float2(is_point(after) ? after.x : 0.0f, OUTLINE_TOP);
        } else if (!MAKES_OUTLINE) {
            start.x = (is_point(before) ? before.x : at.x) * (1.0f - params.share) + at.x * params.share;
            end.x = at.x * (1.0f - params.share) + (is_point(after) ? after.x : at.x) * params.share;
        }
        uint slot = 2u * (params.first + (params.is_reversed ? count - 1u - index : index));
        pairs[slot + params.is_reversed] = start;
        pairs[slot + 1u - params.is_reversed] = end;
    }
}
