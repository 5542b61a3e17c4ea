// A thread for each 32 pixels: sets the bits of those whose optical depth hides all beneath.

#include "chart/common/grid.h"

#define OPAQUE 160u

typedef struct {
    uint words;
} OpaqueParams;

KERNEL(THREADS)(OpaqueParams params, const GLOBAL uint4 *restrict depths, GLOBAL uint *restrict opaque) {
    FOR_EACH(word, params.words) {
        uint bits = 0u;
        UNROLL for (uint quad = 0u; quad < 8u; quad++) {
            uint4 full = min(depths[8u * word + quad], OPAQUE) / OPAQUE;
            bits |= (full.x | full.y << 1 | full.z << 2 | full.w << 3) << 4u * quad;
        }
        opaque[word] = bits;
    }
}
