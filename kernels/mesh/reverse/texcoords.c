// A thread for each half-edge: moves its texture coordinates to where `link` moves its start.

#include "mesh/reverse/opposite.h"

KERNEL(THREADS)(Params params, const GLOBAL uint *restrict positions, const GLOBAL uint *restrict position_loops,
                const GLOBAL uint *restrict loop_starts, const GLOBAL float2 *restrict texcoords,
                GLOBAL float2 *restrict new_texcoords) {
    uint edge = element(params);
    if (edge >= params.end) {
        return;
    }
    Opposite opposite = opposite_of(position_loops, loop_starts, position_of(params, positions, edge));
    new_texcoords[opposite.next] = texcoords[edge];
}
