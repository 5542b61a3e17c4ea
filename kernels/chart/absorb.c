// A thread for each pixel: the markers' colour, as opaque as their optical depth makes it.

#include "chart/common/color.h"
#include "chart/common/splats.h"

KERNEL(THREADS)(Params params, const GLOBAL uint *restrict depths, GLOBAL uint2 *restrict texels) {
    FOR_EACH(pixel, params.size.x * params.size.y) {
        float passed = depths[pixel] >= OPAQUE_DEPTH ? 0.0f : exp2(-(float)depths[pixel] / HALVING);
        texels[pixel] = pack_texel(make_float4(params.color.x, params.color.y, params.color.z, 1.0f) * (1.0f - passed));
    }
}
