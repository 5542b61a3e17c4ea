// A thread for each half-edge: lays out its texture coordinates in traversal order, to be summed by
// face.

#include "mesh/common/params.h"

KERNEL(THREADS)(Params params, const GLOBAL uint *restrict positions, const GLOBAL float2 *restrict texcoords,
                GLOBAL float4 *restrict terms) {
    uint edge = element(params);
    if (edge >= params.end) {
        return;
    }
    float2 texcoord = texcoords[edge];
    terms[position_of(params, positions, edge)] = make_float4(texcoord.x, texcoord.y, 0.0f, 0.0f);
}
