// A thread for each texel: the average by area of the pixels under it, which lie in tightly packed
// rows in any of a bitmap's formats. `src/raster/import/gpu.rs` explains the parameters.

#include "bitmap/format.h"
#include "raster/common/mix.h"
#include "raster/common/texel.h"

#define THREADS 256u

typedef struct {
    uint2 from_size, to_size, whole;
    float2 shortfall;
    uint2 from_rows, to_rows;
    uint first_sample, first_word, is_straight, is_srgb;
} Params;

// Within range. `fmax` takes NaN to zero.
INLINE float value_at(const GLOBAL uint *pixels, uint index) {
    uint sample = pixels[index / (32u / SAMPLE_BITS)] >> index * SAMPLE_BITS % 32u & TOP_LEVEL;
    return fmin(fmax(to_value(sample), 0.0f), 1.0f);
}

INLINE float4 color_at(Params params, const GLOBAL uint *pixels, int2 at) {
    uint x = clamp(at.x, 0, (int)params.from_size.x - 1), y = clamp(at.y, (int)params.from_rows.x, (int)params.from_rows.y - 1);
    uint first = params.first_sample + ((y - params.from_rows.x) * params.from_size.x + x) * CHANNELS, next = HAS_COLOR ? 1u : 0u;
    float4 color = make_float4(value_at(pixels, first), value_at(pixels, first + next), value_at(pixels, first + 2u * next),
                               HAS_ALPHA ? value_at(pixels, first + CHANNELS - 1u) : 1.0f);
    return params.is_straight ? premultiply(color) : within_gamut(color);
}

INLINE float4 average(Params params, const GLOBAL uint *pixels, uint2 texel) {
    int2 base = convert_int2(texel * params.whole);
    float2 start = -convert_float2(texel) * params.shortfall, end = start + (convert_float2(params.whole) - params.shortfall);
    int2 first = convert_int2(floor(start)), past = convert_int2(ceil(end));
    float4 sum = float4_of(0.0f);
    float total = 0.0f;
    for (int y = first.y; y < past.y; y++) {
        for (int x = first.x; x < past.x; x++) {
            float2 corner = make_float2(x, y), overlap = fmin(end, corner + 1.0f) - fmax(start, corner);
            sum += color_at(params, pixels, base + make_int2(x, y)) * (overlap.x * overlap.y);
            total += overlap.x * overlap.y;
        }
    }
    return sum / total;
}

KERNEL(THREADS)(Params params, const GLOBAL uint *restrict pixels, GLOBAL uint *restrict texels) {
    uint width = params.to_size.x;
    for (uint index = params.to_rows.x * width + global_index(); index < params.to_rows.y * width; index += group_count() * THREADS) {
        float4 color = average(params, pixels, make_uint2(index % width, index / width));
        uint2 words = join_shorts(convert_uint4(within_gamut(color) * 65535.0f + 0.5f));
        texels[params.first_word + 2u * index] = words.x;
        texels[params.first_word + 2u * index + 1u] = words.y;
    }
}
