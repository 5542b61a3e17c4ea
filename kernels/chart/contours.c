// A thread for each run of squares in a row of a grid. It counts the run's segments at every level,
// and after a prefix sum writes those of one level. `shaders/chart/contours.wgsl` explains the buffers.

#include "chart/common/squares.h"

#ifndef WRITES
#define WRITES 0u
#endif
#define RUN 16u
// So many segments of each level go to the host, which places the labels.
#define SAMPLED_SEGMENTS 64u

KERNEL(THREADS)(Params params, const GLOBAL uint *column0, const GLOBAL float *tables, GLOBAL uint *slots,
                GLOBAL float2 *positions, GLOBAL float4 *samples) {
    const GLOBAL float *xs = &tables[params.levels], *ys = &xs[params.nodes.x];
    uint runs_across = (params.nodes.x + RUN - 2u) / RUN, runs = runs_across * (params.nodes.y - 1u);
    FOR_EACH(run, runs) {
        uint2 node = make_uint2(run % runs_across * RUN, run / runs_across);
        uint end = min(node.x + RUN, params.nodes.x - 1u);
        if (!WRITES) {
            for (; node.x < end; node.x++) {
                Square square = load_square(params, COLUMN(0), tables, node);
                for (uint level = square.levels.x; level < square.levels.y; level++) {
                    uint count = 0u;
                    UNROLL for (uint side = 0u; side < 4u; side++) {
                        count += is_falling(square.values, tables[level], side);
                    }
                    slots[level * runs + run] += count;
                }
            }
            continue;
        }

        const GLOBAL uint *own = &slots[params.level * runs];
        uint spacing = (own[runs] - own[0]) / SAMPLED_SEGMENTS + 1u, end_slot = own[run + 1u] - own[0];
        for (uint slot = own[run] - own[0]; node.x < end && slot < end_slot; node.x++) {
            Square square = load_square(params, COLUMN(0), tables, node);
            for (uint side = 0u; side < 4u && square.is_shown && slot < end_slot; side++) {
                if (!is_falling(square.values, tables[params.level], side)) {
                    continue;
                }
                float4 low = make_float4(xs[node.x], ys[node.y], xs[node.x], ys[node.y]);
                float4 high = make_float4(xs[node.x + 1u], ys[node.y + 1u], xs[node.x + 1u], ys[node.y + 1u]);
                float4 ends = mix(low, high, segment_from(square.values, tables[params.level], side));
                positions[3u * slot] = make_float2(ends.x, ends.y);
                positions[3u * slot + 1u] = make_float2(ends.z, ends.w);
                if (slot % spacing == 0u) {
                    samples[params.level * SAMPLED_SEGMENTS + slot / spacing] = ends;
                }
                slot++;
            }
        }
    }
}
