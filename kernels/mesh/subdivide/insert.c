// A thread for each point of the result: copies an old one, or places a new one along its owner.

#include "mesh/common/params.h"

KERNEL(THREADS)(Params params, const GLOBAL uint *restrict owners, const GLOBAL uint *restrict edge_points,
                const GLOBAL uint *restrict ends, const GLOBAL float4 *restrict points,
                GLOBAL float4 *restrict new_points) {
    uint point = element(params);
    if (point >= params.end) {
        return;
    }
    if (point < params.points) {
        new_points[point] = points[point];
        return;
    }
    uint index = point - params.points, owner = owners[index / params.inserts];
    float along = (float)(index % params.inserts + 1u) / (float)(params.inserts + 1u);
    float4 start = points[edge_points[owner]], end = points[ends[owner]];
    new_points[point] = with_weight(start + along * (end - start), 1.0f);
}
