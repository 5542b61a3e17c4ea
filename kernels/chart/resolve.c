// A thread for each pixel of a 3D chart: the mean colour of its samples.

#include "chart/common/color.h"
#include "chart/common/grid.h"

typedef struct {
    // In pixels, each of which has `factor` samples across and down.
    uint2 size;
    uint factor, padding;
} ResolveParams;

KERNEL(THREADS)(ResolveParams params, const GLOBAL uint *colors, GLOBAL uint2 *texels) {
    uint factor = params.factor;
    FOR_EACH(pixel, params.size.x * params.size.y) {
        float4 sum = make_float4(0.0f, 0.0f, 0.0f, 0.0f);
        for (uint index = 0u; index < factor * factor; index++) {
            uint2 at = factor * make_uint2(pixel % params.size.x, pixel / params.size.x) + make_uint2(index % factor, index / factor);
            sum += unpack_color(colors[at.y * factor * params.size.x + at.x]);
        }
        texels[pixel] = pack_texel(sum / (float)(factor * factor));
    }
}
