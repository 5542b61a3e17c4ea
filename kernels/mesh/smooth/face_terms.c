// A thread for each half-edge: lays out its start in traversal order, to be summed by face.

#include "mesh/common/params.h"

KERNEL(THREADS)(Params params, const GLOBAL uint *restrict positions, const GLOBAL uint *restrict edge_points,
                const GLOBAL float4 *restrict points, GLOBAL float4 *restrict terms) {
    uint edge = element(params);
    if (edge >= params.end) {
        return;
    }
    terms[position_of(params, positions, edge)] = points[edge_points[edge]];
}
