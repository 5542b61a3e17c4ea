// A thread for each half-edge: writes three corners of its own quad, and the last of its
// successor's.

#include "mesh/common/params.h"

KERNEL(THREADS)(Params params, const GLOBAL uint *restrict positions, const GLOBAL uint *restrict edge_points,
                const GLOBAL uint *restrict clockwise_edges, const GLOBAL uint *restrict edge_faces,
                const GLOBAL uint *restrict first_new_points, GLOBAL uint *restrict new_edge_points) {
    uint edge = element(params);
    if (edge >= params.end) {
        return;
    }
    uint first = 4u * position_of(params, positions, edge);
    new_edge_points[first] = edge_points[edge];
    new_edge_points[first + 1u] = first_new_points[edge];
    new_edge_points[first + 2u] = first_face_point(params) + edge_faces[edge];
    new_edge_points[4u * position_of(params, positions, clockwise_edges[edge]) + 3u] = first_new_points[edge];
}
