// A thread for each old point: moves it. It stays if it is unused, if boundaries meet there, or if
// it is a corner and those are kept.

#include "mesh/common/params.h"

KERNEL(THREADS)(Params params, const GLOBAL uint *restrict first_edges, const GLOBAL float4 *restrict terms,
                const GLOBAL uint *restrict neighbour_counts, const GLOBAL uint *restrict boundary_neighbours,
                const GLOBAL float4 *restrict points, GLOBAL float4 *restrict new_points) {
    uint point = element(params);
    if (point >= params.end) {
        return;
    }
    float4 old = points[point], shift = make_float4(0.0f, 0.0f, 0.0f, 0.0f);
    float valence = (float)(first_edges[point + 1u] - first_edges[point]);
    bool is_kept = params.keeps_corners != 0u && valence == 1.0f;
    if (neighbour_counts[point] == 2u && !is_kept) {
        shift = 0.125f * ((points[boundary_neighbours[2u * point]] - old) + (points[boundary_neighbours[2u * point + 1u]] - old));
    } else if (neighbour_counts[point] == 0u && valence > 0.0f) {
        shift = terms[first_edges[point]] / (valence * valence);
    }
    new_points[point] = with_weight(old + shift, old.w);
}
