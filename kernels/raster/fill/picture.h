// Images and surfaces. A pixel averages the texels under it, which is bilinear sampling where
// the picture is enlarged and keeps it from aliasing where it is shrunk.

#include "raster/common/records.h"
#include "raster/common/mix.h"
#include "raster/common/texel.h"

// The host shrinks images beforehand, so a pixel spans no more texels than this.
#define MAX_FOOTPRINT 8.0f
// Beyond this a float cannot tell the parts of a texel apart.
#define FARTHEST_TEXEL 4e6f

// The texels that a pixel meets along one axis.
typedef struct {
    float centre, width;
    bool is_cubic;
    int first, end;
} Taps;

INLINE bool is_enlarged(float footprint) {
    return footprint < 1.001f;
}

INLINE Taps taps_around(float at, float footprint, bool is_nearest, bool is_cubic) {
    float width = is_enlarged(footprint) ? 1.0f : fmin(footprint, MAX_FOOTPRINT), reach = is_cubic ? 1.5f : 0.5f * width;
    float centre = fmin(fmax(at, -FARTHEST_TEXEL), FARTHEST_TEXEL);
    centre = is_nearest && is_enlarged(footprint) ? floor(centre) + 0.5f : centre;
    Taps taps = {centre, width, is_cubic, (int)floor(centre - reach), (int)ceil(centre + reach)};
    return taps;
}

// By Mitchell's cubic, or by a box.
INLINE float tap_weight(Taps taps, int index) {
    float d = fabs((float)index + 0.5f - taps.centre);
    float cubic = d < 1.0f ? (21.0f * d - 36.0f) * d * d + 16.0f : ((36.0f - 7.0f * d) * d - 60.0f) * d + 32.0f;
    return taps.is_cubic ? cubic * (1.0f / 18.0f) : native_divide(clamp(0.5f * taps.width + 0.5f - d, 0.0f, 1.0f), taps.width);
}

INLINE uint extended(int index, int size, uint extend) {
    if (extend != REPEAT && extend != REFLECT) {
        return clamp(index, 0, size - 1);
    }
    int period = extend == REFLECT ? 2 * size : size, remainder = index % period;
    int phase = remainder < 0 ? remainder + period : remainder;
    return min(phase, 2 * size - 1 - phase);
}

INLINE float4 picture_color(const GLOBAL uint *texels, Brush picture, float2 point) {
    float4 per_pixel = picture.matrix;
    float2 footprint = make_float2(length(make_float2(per_pixel.x, per_pixel.z)), length(make_float2(per_pixel.y, per_pixel.w)));
    // The cubic would soften an image that is shown at its own size.
    bool is_cubic = picture.mode == CUBIC_SAMPLING && is_enlarged(fmax(footprint.x, footprint.y)) &&
                    fmin(footprint.x, footprint.y) < 0.999f;
    Taps across = taps_around(point.x, footprint.x, picture.mode == NEAREST, is_cubic);
    Taps down = taps_around(point.y, footprint.y, picture.mode == NEAREST, is_cubic);

    const GLOBAL uint *words = &texels[picture.first];
    int width = (int)picture.shape.x, height = (int)picture.shape.y;
    float4 color = float4_of(0.0f);
    for (int y = down.first; y < down.end; y++) {
        uint row = extended(y, height, picture.extend >> 2) * width;
        for (int x = across.first; x < across.end; x++) {
            uint at = row + extended(x, width, picture.extend & 3u);
            float4 texel = picture.kind == IMAGE ? from_bytes(words[at]) : from_shorts(make_uint2(words[2u * at], words[2u * at + 1u]));
            color += texel * (tap_weight(down, y) * tap_weight(across, x));
        }
    }
    return within_gamut(color);
}
