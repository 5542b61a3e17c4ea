// A thread for each slot of the points' groups: finds one quad's term for the old point in its
// first corner. Around a point of valence n, the terms sum to n² times its Catmull-Clark move.

#include "mesh/common/params.h"

KERNEL(THREADS)(Params params, const GLOBAL uint *restrict positions, const GLOBAL uint *restrict point_edges,
                const GLOBAL uint4 *restrict new_edge_points, const GLOBAL float4 *restrict points,
                const GLOBAL float4 *restrict new_points, GLOBAL float4 *restrict terms,
                GLOBAL uint *restrict slot_points) {
    uint slot = element(params);
    if (slot >= params.end) {
        return;
    }
    uint4 quad = new_edge_points[position_of(params, positions, point_edges[slot])];
    float4 old = points[quad.x];
    float4 edges = (new_points[quad.y] - old) + (new_points[quad.w] - old);
    terms[slot] = 2.0f * edges - (new_points[quad.z] - old);
    slot_points[slot] = quad.x;
}
