// A thread for each new half-edge: gives its corner texture coordinates.

#include "mesh/subdivide/piece.h"

KERNEL(THREADS)(Params params, const GLOBAL uint *restrict sources, const GLOBAL uint *restrict edge_map,
                const GLOBAL uint *restrict clockwise_edges, const GLOBAL float2 *restrict texcoords,
                GLOBAL float2 *restrict new_texcoords) {
    uint index = element(params);
    if (index >= params.end) {
        return;
    }
    Piece piece = piece_at(params, sources, index);
    float along = (float)piece.step / (float)(params.inserts + 1u);
    float2 start = texcoords[piece.source], end = texcoords[clockwise_edges[piece.source]];
    new_texcoords[edge_map[piece.source] + piece.step] = start + along * (end - start);
}
