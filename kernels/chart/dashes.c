// A thread for each segment of a line, three times over with a prefix sum between: it measures the
// segment, counts the positions of its dashes, and writes them. Only what lies in the box is
// dashed, so the work is bounded however long the line is.

#include "chart/common/polyline.h"
#include "raster/common/clip.h"

enum { MEASURE, COUNT, WRITE };
#ifndef PHASE
#define PHASE 0u
#endif
// Lengths are integers, with this many steps to a pixel, so that their sums are exact.
#define STEPS 256.0f

typedef struct {
    float4 bounds;
    uint rows, period;
    uint2 padding;
} Params;

// Returns the next slot.
INLINE uint emit(GLOBAL float2 *positions, uint slot, float2 position) {
    if (PHASE == WRITE) {
        positions[slot] = position;
    }
    return slot + 1u;
}

// `pattern` has the lengths of dashes and gaps in turn. `distances` tells how far along the line
// each segment starts, and `slots` where its positions go.
KERNEL(THREADS)(Params params, const GLOBAL float2 *polyline, const GLOBAL uint *pattern, const GLOBAL uint *distances,
                const GLOBAL uint *slots, GLOBAL uint *amounts, GLOBAL float2 *positions) {
    FOR_EACH(row, params.rows) {
        float2 start = polyline[row], end = point_at(polyline, params.rows, row + 1u);
        Clipped segment = {start, end, false};
        if (is_point(start) && is_point(end)) {
            segment = clip_line(start, end, params.bounds);
        }
        if (PHASE == MEASURE) {
            amounts[row] = segment.is_visible ? (uint)(STEPS * length(segment.end - segment.start) + 0.5f) : 0u;
            continue;
        }
        uint slot = PHASE == WRITE ? slots[row] : 0u;
        if (segment.is_visible) {
            uint steps = distances[row + 1u] - distances[row], part = 0u, into_part = distances[row] % params.period;
            while (into_part >= pattern[part]) {
                into_part -= pattern[part++];
            }
            if (!is_point(point_at(polyline, params.rows, row - 1u)) || !is_same(segment.start, start)) {
                slot = emit(positions, slot, NO_POINT);
                slot = part % 2u == 0u ? emit(positions, slot, segment.start) : slot;
            }
            uint into_period = distances[row] % params.period - into_part, along = pattern[part] - into_part;
            for (; along <= steps; along += pattern[part]) {
                slot = emit(positions, slot, mix(segment.start, segment.end, (float)along / (float)steps));
                slot = part % 2u == 0u ? emit(positions, slot, NO_POINT) : slot;
                into_period = (into_period + pattern[part]) % params.period;
                part = into_period == 0u ? 0u : part + 1u;
            }
            // A dash that begins right at the end has that position already.
            slot = part % 2u == 0u && along - steps != pattern[part] ? emit(positions, slot, segment.end) : slot;
        }
        if (PHASE == COUNT) {
            amounts[row] = slot;
        }
    }
}
