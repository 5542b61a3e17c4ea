// Finding the tiles where a path's contours overlap, and mending their coverage by samples.
// `shaders/raster/fill/overlap.wgsl` explains the method.

#include "raster/fill/scan.h"

#define SUM_SLACK (FULL / 64)
#define SAMPLE_SLACK 0.25f

#define POSITIVE 1u
#define NEGATIVE 2u
#define OVERLAP 3u

INLINE void mark_crossings(LOCAL uint *crossings, LOCAL uint *evidence, uint2 ends, Team team) {
    int2 start = unpack_xy(ends.x), end = unpack_xy(ends.y);
    bool is_steep = magnitude(end.y - start.y) > magnitude(end.x - start.x);
    int2 from = is_steep ? swapped(start) : start, to = is_steep ? swapped(end) : end;
    bool is_backwards = to.x < from.x;
    int2 a = is_backwards ? to : from, b = is_backwards ? from : to;
    uint y_per_x = slope(magnitude(b.y - a.y), b.x - a.x);
    int end_column = first_pixel_from(b.x, PIXEL / 2);
    for (int column = first_pixel_from(a.x, PIXEL / 2) + team.member; column < end_column; column += team.size) {
        int y = a.y + signum(b.y - a.y) * along(y_per_x, column * PIXEL + PIXEL / 2 - a.x);
        uint bit = (is_backwards ? 1u << TILE : 1u) << clamp(y >> SUBPIXEL_BITS, 0, TILE - 1);
        if (atomic_or(&crossings[(is_steep ? TILE : 0) + column], bit) & bit) {
            atomic_or(evidence, OVERLAP);
        }
    }
}

// `range` is the least and the greatest sum in a row.
INLINE void note_sums(LOCAL uint *evidence, int2 range) {
    bool is_beyond = range.x < -FULL - SUM_SLACK || range.y > FULL + SUM_SLACK;
    uint signs = (range.x < -SUM_SLACK ? NEGATIVE : 0u) | (range.y > SUM_SLACK ? POSITIVE : 0u);
    atomic_or(evidence, is_beyond ? OVERLAP : signs);
}

// What a piece adds to the winding at `point`, and at the same point of the next three pixels.
INLINE uint4 winding_at(int2 start, int2 end, uint x_per_y, int2 point) {
    int2 top = end.y < start.y ? end : start;
    int x = top.x + signum(start.x + end.x - 2 * top.x) * along(x_per_y, point.y - top.y) - point.x;
    uint side = (is_on_side(end) && point.y >= end.y) - (is_on_side(start) && point.y >= start.y);
    uint change = (point.y >= start.y) - (point.y >= end.y);
    return side + change * make_uint4(x <= 0, x <= PIXEL, x <= 2 * PIXEL, x <= 3 * PIXEL);
}

INLINE float better_of(float area, float sampled, float averaged) {
    return sampled != averaged || fabs(area - averaged) > SAMPLE_SLACK * FULL ? sampled : area;
}

// `inside` is the sum of the samples' coverages, and `windings` that of their windings.
INLINE float4 mended(float4 area, float4 inside, uint4 windings, uint style) {
    float4 sampled = inside * (1.0f / SAMPLES), averaged = covered(windings * (uint)(FULL / SAMPLES), style);
    return make_float4(better_of(area.x, sampled.x, averaged.x), better_of(area.y, sampled.y, averaged.y),
                       better_of(area.z, sampled.z, averaged.z), better_of(area.w, sampled.w, averaged.w));
}

INLINE float4 mend_overlap(const GLOBAL uint2 *pieces, uint count, int winding, uint style, uint2 pixel, float4 area) {
    float4 inside = float4_of(0.0f);
    uint4 none = make_uint4(0u, 0u, 0u, 0u), total = none;
    for (int first = 0; first < SAMPLES; first += 4) {
        uint4 windings[4] = {none, none, none, none};
        for (uint index = 0u; index < count; index++) {
            int2 start = unpack_xy(pieces[index].x), end = unpack_xy(pieces[index].y);
            uint x_per_y = slope(magnitude(end.x - start.x), magnitude(end.y - start.y));
            UNROLL for (int i = 0; i < 4; i++) {
                windings[i] += winding_at(start, end, x_per_y, convert_int2(pixel) * PIXEL + sample_point(first + i));
            }
        }
        UNROLL for (int i = 0; i < 4; i++) {
            inside += covered((windings[i] + (uint)winding) * (uint)FULL, style);
            total += windings[i] + (uint)winding;
        }
    }
    return mended(area, inside, total, style);
}
