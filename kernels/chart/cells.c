// A thread for each pixel of a heat map: the mean colour of the cells under it.

#include "chart/common/shade.h"

// A pixel over more cells than this along an axis takes evenly spaced ones.
#define MAX_SAMPLES 64u

typedef struct {
    Columns columns;
    uint colors, missing;
    // In pixels.
    uint2 size;
    uint cells_across, padding;
    uint2 more_padding;
} Params;

// `spans` has the first cell and the number of cells under each column of pixels, then under each row.
KERNEL(THREADS)(Params params, const GLOBAL uint *column0, const GLOBAL uint *column1,
                const GLOBAL uint *column2, const GLOBAL uint *column3, const GLOBAL uint *table,
                const GLOBAL uint2 *spans, GLOBAL uint2 *texels) {
    Shading shading = {COLUMN(0), COLUMN(1), COLUMN(2), COLUMN(3), table, params.colors, params.missing};
    FOR_EACH(pixel, params.size.x * params.size.y) {
        uint2 across = spans[pixel % params.size.x], down = spans[params.size.x + pixel / params.size.x];
        uint2 spacing = (make_uint2(across.y, down.y) + (MAX_SAMPLES - 1u)) / MAX_SAMPLES;
        float4 sum = make_float4(0.0f, 0.0f, 0.0f, 0.0f);
        float samples = 0.0f;
        for (uint y = down.x; y < down.x + down.y; y += spacing.y) {
            for (uint x = across.x; x < across.x + across.y; x += spacing.x) {
                float4 color = shade(&shading, y * params.cells_across + x);
                sum += make_float4(color.x, color.y, color.z, 1.0f) * color.w;
                samples += 1.0f;
            }
        }
        texels[pixel] = pack_texel(sum / fmax(samples, 1.0f));
    }
}
