// A thread for each half-edge: gives texture coordinates to the corners that `corners` writes.

#include "mesh/common/params.h"

KERNEL(THREADS)(Params params, const GLOBAL uint *restrict positions, const GLOBAL uint *restrict clockwise_edges,
                const GLOBAL uint *restrict edge_faces, const GLOBAL uint *restrict face_starts,
                const GLOBAL float4 *restrict terms, const GLOBAL float2 *restrict texcoords,
                GLOBAL float2 *restrict new_texcoords) {
    uint edge = element(params);
    if (edge >= params.end) {
        return;
    }
    uint first = 4u * position_of(params, positions, edge), next = clockwise_edges[edge];
    uint face = edge_faces[edge], start = face_starts[face];
    float2 middle = 0.5f * (texcoords[edge] + texcoords[next]);
    new_texcoords[first] = texcoords[edge];
    new_texcoords[first + 1u] = middle;
    new_texcoords[first + 2u] = make_float2(terms[start].x, terms[start].y) / (float)(face_starts[face + 1u] - start);
    new_texcoords[4u * position_of(params, positions, next) + 3u] = middle;
}
