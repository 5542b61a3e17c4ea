// From marks to coverage: a thread sums one row of one plane in its registers.

#include "raster/fill/mark.h"

// Each word of a plane holds the windings of two of a pixel's samples side by side.
#define SAMPLES 16u

// How much of each pixel of a tile one path covers, as a share of FULL.
typedef struct {
    float4 rows[TILE][ROW_QUADS];
} Coverage;

// The sum of the side's marks down to `row`, which is the thread's place among a plane's sixteen.
// Every thread must call this together.
INLINE uint sum_side(const LOCAL Plane *plane, uint row) {
#if LANES >= TILE
    uint sum = plane->side[row];
    UNROLL for (uint distance = 1u; distance < TILE; distance *= 2u) {
        uint above = from_lane_below(sum, distance);
        sum += row >= distance ? above : 0u;
    }
#else
    uint sum = 0u;
    UNROLL for (uint other = 0u; other < TILE; other++) {
        sum += other <= row ? plane->side[other] : 0u;
    }
#endif
    return sum;
}

INLINE uint4 magnitudes(uint4 sums) {
    return as_uint4(max(as_int4(sums), as_int4(0u - sums)));
}

// Applies the fill rule to summed marks.
INLINE float4 covered(uint4 sums, uint style) {
    uint4 shares = min(magnitudes(sums), (uint)FULL);
    if (style & EVEN_ODD) {
        shares = magnitudes(((sums + (uint)FULL) & (2u * FULL - 1u)) - (uint)FULL);
    }
    return convert_float4(style & INVERTED ? (uint)FULL - shares : shares);
}

INLINE float4 covered_by_samples(uint4 sums, uint winding, uint style) {
    uint4 low = as_uint4(as_int4(sums << 16u) >> 16);
    return (covered((low << 16u) + winding, style) + covered(sums - low + winding, style)) * (1.0f / SAMPLES);
}

// `sum` is that of the side's marks.
INLINE void scan_row(LOCAL uint4 *marks, LOCAL float4 *coverage, uint sum, int winding, uint style) {
    uint whole = (uint)winding * FULL;
    uint4 quads[TILE / 4];
    sum += IS_SAMPLED ? 0u : whole;
    UNROLL for (uint i = 0u; i < TILE / 4; i++) {
        uint4 quad = marks[i];
        quad.x += sum;
        quad.y += quad.x;
        quad.z += quad.y;
        sum = quad.w += quad.z;
        quads[i] = quad;
        if (APART) marks[i] = make_uint4(0u, 0u, 0u, 0u);
    }
    if (IS_SAMPLED || style & (EVEN_ODD | INVERTED)) {
        UNROLL for (uint i = 0u; i < TILE / 4; i++) {
            coverage[i] = IS_SAMPLED ? covered_by_samples(quads[i], whole, style) : covered(quads[i], style);
        }
    } else {
        UNROLL for (uint i = 0u; i < TILE / 4; i++) {
            coverage[i] = covered(quads[i], 0u);
        }
    }
}
