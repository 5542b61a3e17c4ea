// A thread for each half-edge: finds its edge's first new point, and lists the owners.

#include "mesh/common/params.h"

KERNEL(THREADS)(Params params, const GLOBAL uint *restrict positions, const GLOBAL uint *restrict leaders,
                const GLOBAL uint *restrict owner_keys, const GLOBAL uint *restrict owners_before,
                GLOBAL uint *restrict first_new_points, GLOBAL uint *restrict owners) {
    uint edge = element(params);
    if (edge >= params.end) {
        return;
    }
    uint owner_key = owner_keys[leaders[edge]];
    if (owner_key == 0u) {
        first_new_points[edge] = NONE;
        return;
    }
    uint rank = owners_before[~owner_key];
    first_new_points[edge] = params.points + rank * params.inserts;
    if (~owner_key == position_of(params, positions, edge)) {
        owners[rank] = edge;
    }
}
