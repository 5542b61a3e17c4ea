// A thread for each marker: adds its optical depth to the pixels under it.

#include "chart/common/polyline.h"
#include "chart/common/splats.h"

#define PHASES 16u

// Between the sprite that holds `at` and those after it, across and down.
INLINE float coverage_at(const GLOBAL float *at, uint side, float2 shares) {
    uint right = side * side, below = (PHASES + 1u) * right;
    return mix(mix(at[0], at[right], shares.x), mix(at[below], at[below + right], shares.x), shares.y);
}

INLINE void add_depth(GLOBAL uint *sum, float alpha) {
    uint depth = convert_uint_sat(0.5f - HALVING * log2(fmax(1.0f - alpha, 1e-4f)));
    // Threads that come together may make the sum wrap, but then one of them puts it right.
    if (atomic_add(sum, depth) >= OPAQUE_DEPTH) {
        atomic_xchg(sum, OPAQUE_DEPTH);
    }
}

INLINE void add_marker(Params params, const GLOBAL float *coverage, GLOBAL uint *depths, float2 corner) {
    float2 shift = (corner - floor(corner)) * (float)PHASES;
    uint2 phase = min(convert_uint2_sat(shift), PHASES - 1u);
    const GLOBAL float *sprite = coverage + (phase.y * (PHASES + 1u) + phase.x) * params.side * params.side;
    int2 first = convert_int2(floor(corner));
    int side = (int)params.side;
    for (int y = max(first.y, 0); y < min(first.y + side, (int)params.size.y); y++) {
        for (int x = max(first.x, 0); x < min(first.x + side, (int)params.size.x); x++) {
            GLOBAL uint *sum = &depths[(uint)y * params.size.x + (uint)x];
            // Additions to one word are serialised, so a crowd stops once it hides all.
            if (*(volatile GLOBAL uint *)sum < OPAQUE_DEPTH) {
                float covered = coverage_at(sprite + (y - first.y) * side + x - first.x, params.side, shift - convert_float2(phase));
                if (covered > 0.0f) {
                    add_depth(sum, params.color.w * covered);
                }
            }
        }
    }
}

KERNEL(THREADS)(Params params, const GLOBAL float2 *restrict positions, const GLOBAL float *restrict coverage, GLOBAL uint *depths) {
    FOR_EACH(row, params.rows) {
        float2 corner = positions[row] - params.reach;
        if (is_point(corner) && fmin(corner.x, corner.y) >= -(float)params.side && corner.x < params.size.x && corner.y < params.size.y) {
            add_marker(params, coverage, depths, corner);
        }
    }
}
