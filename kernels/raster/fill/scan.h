// From marks to coverage: a thread sums one row of one plane in its registers, and puts back
// the bits of floats, each a pixel's coverage as a share of FULL.

#include "raster/fill/mark.h"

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

// `sum` is that of the side's marks. Returns the least and the greatest signed area.
INLINE int2 scan_row(LOCAL uint4 *row, uint sum, int winding, uint style) {
    uint whole = (uint)winding * FULL;
    uint4 quads[TILE / 4];
    sum += IS_SAMPLED ? 0u : whole;
    UNROLL for (uint i = 0u; i < TILE / 4; i++) {
        uint4 quad = row[i];
        quad.x += sum;
        quad.y += quad.x;
        quad.z += quad.y;
        sum = quad.w += quad.z;
        quads[i] = quad;
    }
    // The usual rule gets a loop of its own, which is half as long.
    if (IS_SAMPLED || style & (EVEN_ODD | INVERTED)) {
        UNROLL for (uint i = 0u; i < TILE / 4; i++) {
            row[i] = as_uint4(IS_SAMPLED ? covered_by_samples(quads[i], whole, style) : covered(quads[i], style));
        }
    } else {
        UNROLL for (uint i = 0u; i < TILE / 4; i++) {
            row[i] = as_uint4(covered(quads[i], 0u));
        }
    }
    int4 least = min(min(as_int4(quads[0]), as_int4(quads[1])), min(as_int4(quads[2]), as_int4(quads[3])));
    int4 most = max(max(as_int4(quads[0]), as_int4(quads[1])), max(as_int4(quads[2]), as_int4(quads[3])));
    return make_int2(min(min(least.x, least.y), min(least.z, least.w)), max(max(most.x, most.y), max(most.z, most.w)));
}

// Reads four pixels in a row, and leaves zeros for the next batch.
INLINE uint4 take_quad(LOCAL Plane *plane, uint2 pixel) {
    uint4 quad = plane->rows[pixel.y][pixel.x / 4u];
    plane->rows[pixel.y][pixel.x / 4u] = make_uint4(0u, 0u, 0u, 0u);
    return quad;
}
