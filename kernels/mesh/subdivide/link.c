// A thread for each new half-edge: gives it its start and its successor.

#include "mesh/subdivide/piece.h"

KERNEL(THREADS)(Params params, const GLOBAL uint *restrict sources, const GLOBAL uint *restrict edge_map,
                const GLOBAL uint *restrict first_new_points, const GLOBAL uint *restrict owners,
                const GLOBAL uint *restrict edge_points, const GLOBAL uint *restrict clockwise_edges,
                GLOBAL uint *restrict new_edge_points, GLOBAL uint *restrict new_clockwise_edges) {
    uint index = element(params);
    if (index >= params.end) {
        return;
    }
    Piece piece = piece_at(params, sources, index);
    uint edge = edge_map[piece.source] + piece.step, next = clockwise_edges[piece.source];
    new_clockwise_edges[edge] = piece.is_last ? edge_map[next] : edge + 1u;
    if (piece.step == 0u) {
        new_edge_points[edge] = edge_points[piece.source];
        return;
    }
    uint first = first_new_points[piece.source];
    // A lone new point is the same from either end.
    uint owner = params.inserts == 1u ? piece.source : owners[(first - params.points) / params.inserts];
    bool ascends = owner == piece.source || edge_points[owner] != edge_points[next];
    new_edge_points[edge] = first + (ascends ? piece.step - 1u : params.inserts - piece.step);
}
