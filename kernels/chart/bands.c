// A thread for each pixel of filled contours: the mean colour of the bands under its samples.
// `shaders/chart/bands.wgsl` explains the buffers.

#include "chart/common/color.h"
#include "chart/common/squares.h"

#define SAMPLES_ACROSS 3u

// Whether a point of the unit square is on the high side of the very segments that lines would show.
INLINE bool is_above(float4 values, float level, float2 at) {
    bool are_all = true, is_any = false;
    for (uint side = 0u; side < 4u; side++) {
        if (is_falling(values, level, side)) {
            float4 ends = segment_from(values, level, side);
            // A segment with no length cuts off a corner that is right at the level.
            bool is_left = (ends.z - ends.x) * (at.y - ends.y) - (ends.w - ends.y) * (at.x - ends.x) > 0.0f;
            are_all = are_all && is_left;
            is_any = is_any || is_left;
        }
    }
    return is_middle_high(values, level) ? are_all : is_any;
}

KERNEL(THREADS)(Params params, const GLOBAL uint *column0, const GLOBAL float *tables, const GLOBAL uint *colors,
                GLOBAL uint2 *texels) {
    FOR_EACH(pixel, params.size.x * params.size.y) {
        uint2 first = params.levels + SAMPLES_ACROSS * make_uint2(pixel % params.size.x, params.size.x + pixel / params.size.x);
        float4 sum = make_float4(0.0f, 0.0f, 0.0f, 0.0f);
        for (uint index = 0u; index < SAMPLES_ACROSS * SAMPLES_ACROSS; index++) {
            float2 place = make_float2(tables[first.x + index % SAMPLES_ACROSS], tables[first.y + index / SAMPLES_ACROSS]);
            if (place.x < 0.0f || place.y < 0.0f) {
                continue;
            }
            uint2 node = min(convert_uint2(place), params.nodes - 2u);
            Square square = load_square(params, COLUMN(0), tables, node);
            uint band = square.levels.x;
            for (uint level = square.levels.x; level < square.levels.y; level++) {
                band += is_above(square.values, tables[level], place - convert_float2(node));
            }
            sum += unpack_color(square.is_shown ? colors[band] : 0u);
        }
        texels[pixel] = pack_texel(sum / (float)(SAMPLES_ACROSS * SAMPLES_ACROSS));
    }
}
