// A thread for each marker of one window of rows. It drops those that later windows hide, and adds
// what the rest hide to the depth of each pixel.
// `src/chart/geometry/cull.rs` explains the method and the fields.

#include "chart/common/polyline.h"

#ifndef HAS_COLORS
#define HAS_COLORS 1u
#endif

// A unit of optical depth halves the light that comes through, and is counted in this many steps.
#define DEPTH_STEPS 16.0f
#define MAX_REACH 16.0f
#define HALF_DIAGONAL 0.71f
#define TOLERANCE 0.1f

typedef struct {
    uint2 size;
    uint first_row, end_row;
    float2 radii;
    float opacity;
    uint padding;
} Params;

// The first pixel of the area whose centre lies past a point.
INLINE uint2 pixel_past(float2 point, uint2 size) {
    return min(convert_uint2_sat(point + 0.5f), size);
}

// `opaque` has a bit for each pixel that later windows have made so.
INLINE bool is_opaque(const GLOBAL uint *opaque, uint pixel) {
    return opaque[pixel / 32u] >> pixel % 32u & 1u;
}

INLINE bool is_hidden(const GLOBAL uint *opaque, uint2 size, float2 centre, float radius) {
    uint2 first = pixel_past(centre - (radius + 0.5f), size), end = pixel_past(centre + (radius + 0.5f), size);
    bool hidden = true;
    for (uint y = first.y; y < end.y && hidden; y++) {
        for (uint x = first.x; x < end.x; x++) {
            hidden &= is_opaque(opaque, y * size.x + x);
        }
    }
    return hidden;
}

INLINE void add_depth(GLOBAL uint *depths, const GLOBAL uint *opaque, uint2 size, float2 centre, float radius, float alpha) {
    uint2 first = pixel_past(centre - (radius + 0.2f), size), end = pixel_past(centre + (radius + 0.2f), size);
    for (uint y = first.y; y < end.y; y++) {
        for (uint x = first.x; x < end.x; x++) {
            float inside = radius - length(make_float2(x, y) + 0.5f - centre);
            float least_coverage = clamp((inside + 0.2f) / (HALF_DIAGONAL + 0.2f), 0.0f, 1.0f);
            uint depth = convert_uint_sat(-DEPTH_STEPS * log2(fmax(1.0f - alpha * least_coverage, 1e-4f)));
            // Atomics on one word are serialised, so a crowd stops adding where it has no need to.
            if (depth > 0u && !is_opaque(opaque, y * size.x + x)) {
                atomic_add(&depths[y * size.x + x], depth);
            }
        }
    }
}

KERNEL(THREADS)(Params params, const GLOBAL float2 *positions, const GLOBAL uint *colors, GLOBAL float *sizes,
                GLOBAL uint *depths, const GLOBAL uint *restrict opaque) {
    FOR_EACH(index, params.end_row - params.first_row) {
        uint row = params.first_row + index;
        float2 centre = positions[row], radii = params.radii * sizes[row];
        if (!is_point(centre) || radii.y > MAX_REACH) {
            continue;
        }
        if (is_hidden(opaque, params.size, centre, radii.y)) {
            sizes[row] = 0.0f;
        } else if (params.first_row > 0u && radii.x - TOLERANCE >= HALF_DIAGONAL) {
            float alpha = HAS_COLORS ? (float)(colors[row] >> 24) / 255.0f : 1.0f;
            add_depth(depths, opaque, params.size, centre, radii.x - TOLERANCE, params.opacity * alpha);
        }
    }
}
