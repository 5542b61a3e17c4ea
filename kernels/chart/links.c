// A thread for each position of a line: an instance of the unit square from there to the next.

#include "chart/common/polyline.h"
#include "raster/common/clip.h"

typedef struct {
    // Nothing outside it can show.
    float4 bounds;
    uint rows;
    float width;
    uint2 padding;
} LinkParams;

#define LEAST_LINK 1e-4f

KERNEL(THREADS)(LinkParams params, const GLOBAL float2 *polyline, GLOBAL float2 *positions, GLOBAL float *sizes,
                GLOBAL float2 *axes) {
    FOR_EACH(row, params.rows) {
        Clipped link = {polyline[row], point_at(polyline, params.rows, row + 1u), false};
        if (is_point(link.start) && is_point(link.end)) {
            link = clip_line(link.start, link.end, params.bounds);
        }
        positions[row] = link.start;
        sizes[row] = link.is_visible && length(link.end - link.start) > LEAST_LINK ? params.width : 0.0f;
        axes[row] = link.end - link.start;
    }
}
