// Marching squares over a grid of values. A square's corners go round from its first node, and
// each side runs from the corner of its number to the next.

#include "chart/common/columns.h"

typedef struct {
    Columns columns;
    uint2 nodes;
    // How many there are, and the one whose segments are written.
    uint levels, level;
    // Of a picture, in pixels.
    uint2 size, padding;
} Params;

typedef struct {
    float4 values;
    // The levels that cross it: from the first up to the second.
    uint2 levels;
    bool is_shown;
} Square;

INLINE uint levels_up_to(const GLOBAL float *levels, uint count, float value) {
    uint low = 0u;
    for (uint high = count; low < high;) {
        uint middle = (low + high) / 2u;
        bool is_below = levels[middle] <= value;
        low = is_below ? middle + 1u : low;
        high = is_below ? high : middle;
    }
    return low;
}

INLINE Square load_square(Params params, Column grid, const GLOBAL float *levels, uint2 node) {
    uint first = node.y * params.nodes.x + node.x, above = first + params.nodes.x;
    Mapped a = load(grid, first), b = load(grid, first + 1u), c = load(grid, above + 1u), d = load(grid, above);
    Square square = {make_float4(a.value, b.value, c.value, d.value), make_uint2(0u, 0u), a.is_shown && b.is_shown && c.is_shown && d.is_shown};
    if (square.is_shown) {
        square.levels.x = levels_up_to(levels, params.levels, fmin(fmin(a.value, b.value), fmin(c.value, d.value)));
        square.levels.y = levels_up_to(levels, params.levels, fmax(fmax(a.value, b.value), fmax(c.value, d.value)));
    }
    return square;
}

INLINE float corner(float4 values, uint number) {
    uint index = number % 4u;
    return PART(values, index);
}

// Whether a side runs from `level` or above to below it. A segment starts on each that does.
INLINE bool is_falling(float4 values, float level, uint side) {
    return corner(values, side) >= level && corner(values, side + 1u) < level;
}

INLINE bool is_middle_high(float4 values, float level) {
    return dot(values, make_float4(0.25f, 0.25f, 0.25f, 0.25f)) >= level;
}

INLINE float2 crossing(float4 values, float level, uint side) {
    float along = clamp((level - corner(values, side)) / (corner(values, side + 1u) - corner(values, side)), 0.0f, 1.0f);
    return make_float2(corner(make_float4(along, 1.0f, 1.0f - along, 0.0f), side), corner(make_float4(0.0f, along, 1.0f, 1.0f - along), side));
}

// The ends of the segment that starts on a falling side, in the unit square. Higher values lie to its left.
INLINE float4 segment_from(float4 values, float level, uint side) {
    // Only at a saddle do the two ways round reach different sides.
    uint turn = is_middle_high(values, level) ? 1u : 3u, rising = side;
    for (uint tries = 0u; tries < 3u && !(corner(values, rising) < level && corner(values, rising + 1u) >= level); tries++) {
        rising += turn;
    }
    float2 start = crossing(values, level, side), end = crossing(values, level, rising);
    return make_float4(start.x, start.y, end.x, end.y);
}
