// Reading and writing the target, a thread's pixels at a time.

#include "raster/common/records.h"
#include "raster/common/mix.h"
#include "raster/common/texel.h"

#if FORMAT == 0

typedef uint Texel;
#define LEAST_ALPHA (0.5f / 255.0f)
#define decode from_bytes
#define encode to_bytes

#elif FORMAT == 1

typedef uint2 Texel;
#define LEAST_ALPHA 1e-6f

INLINE float4 decode(Texel texel) {
    uint4 halves = split_shorts(texel);
    return make_float4(half_to_float(halves.x), half_to_float(halves.y), half_to_float(halves.z), half_to_float(halves.w));
}

INLINE Texel encode(float4 color) {
    return join_shorts(make_uint4(float_to_half(color.x), float_to_half(color.y), float_to_half(color.z), float_to_half(color.w)));
}

#else

typedef float4 Texel;
#define LEAST_ALPHA 1e-6f
#define decode(texel) (texel)
#define encode(color) (color)

#endif

// A thread's pixels, for writing them at once.
typedef struct ALIGNED {
    Texel texels[PIXELS];
} Run;

INLINE void load_pixels(Params params, const GLOBAL Texel *backdrop, uint2 first, float4 *pixels) {
    UNROLL for (uint i = 0u; i < PIXELS; i++) {
        pixels[i] = params.background;
        if (HAS_BACKDROP) {
            uint2 at = min(make_uint2(first.x + i, first.y), params.size - 1u);
            float4 color = decode(backdrop[at.y * params.size.x + at.x]);
            pixels[i] = params.options & STRAIGHT_ALPHA ? premultiply(color) : color;
        }
    }
}

// The image has rows of `pitch` pixels, and may be larger than the frame.
INLINE void store_pixels(Params params, GLOBAL Texel *image, uint pitch, uint2 first, float4 *pixels) {
    if (params.options & STRAIGHT_ALPHA) {
        UNROLL for (uint i = 0u; i < PIXELS; i++) {
            float alpha = pixels[i].w;
            pixels[i] = with_alpha(pixels[i] * (alpha >= LEAST_ALPHA ? 1.0f / alpha : 0.0f), alpha);
        }
    }
    Run run;
    UNROLL for (uint i = 0u; i < PIXELS; i++) {
        run.texels[i] = encode(pixels[i]);
    }
    uint at = first.y * pitch + first.x;
    if (first.y < params.size.y && first.x + PIXELS <= params.size.x && at % PIXELS == 0u) {
        *(GLOBAL Run *)&image[at] = run;
    } else if (first.y < params.size.y) {
        UNROLL for (uint i = 0u; i < PIXELS; i++) {
            if (first.x + i < params.size.x) {
                image[at + i] = run.texels[i];
            }
        }
    }
}
