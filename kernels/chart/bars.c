// A thread for each bar: an instance of the unit square. Its sides are columns 0 and 2, and its
// ends columns 1 and 3.

#include "chart/common/columns.h"

// In pixels. `src/chart/geometry/bars.rs` explains the fields.
typedef struct {
    Columns columns;
    float2 size, offsets;
    float base, gap;
    uint is_horizontal;
    float thickness;
} Params;

// A bar keeps its gap if it is this many times as wide.
#define GAPS_ACROSS 5.0f
// Just over a half, so that back ends round alike what round numbers put midway between pixels.
#define ROUNDING 0.501953125f
#define LEAST_RISE 0.03125f

KERNEL(THREADS)(Params params, const GLOBAL uint *column0, const GLOBAL uint *column1,
                const GLOBAL uint *column2, const GLOBAL uint *column3, GLOBAL float2 *positions,
                GLOBAL float *sizes, GLOBAL float2 *axes) {
    FOR_EACH(row, params.columns.rows) {
        Position top = load_position(COLUMN(0), COLUMN(1), row);
        float2 ends = make_float2(top.pixels.x, load(COLUMN(2), row).value) + params.offsets;
        // Sides on whole pixels are sharp, and leave no seam between neighbours.
        float2 sides = floor(clamp(ends, -2.0f, params.size.x + 2.0f) + ROUNDING);
        float width = fabs(sides.y - sides.x);
        float shown_width = fmax(width >= GAPS_ACROSS * params.gap ? width - params.gap : width, 1.0f);
        Mapped foot = load(COLUMN(3), row);
        float2 heights = make_float2(foot.is_shown && COLUMN(3).kind != ABSENT ? foot.value : params.base, top.pixels.y);
        heights = clamp(heights, -1.0f - params.thickness, params.size.y + 1.0f + params.thickness);
        heights += make_float2(-0.5f, 0.5f) * params.thickness;
        heights = COLUMN(3).kind == ABSENT ? heights : floor(heights + ROUNDING);
        float middle = fmin(sides.x, sides.y) + 0.5f * shown_width, rise = heights.y - heights.x;

        uint index = params.columns.first_row + row;
        positions[index] = params.is_horizontal ? make_float2(heights.x, middle) : make_float2(middle, heights.x);
        sizes[index] = top.is_shown && fabs(rise) > LEAST_RISE ? shown_width : 0.0f;
        axes[index] = params.is_horizontal ? make_float2(rise, 0.0f) : make_float2(0.0f, rise);
    }
}
