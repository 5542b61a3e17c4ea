// A thread for each point: finds the highest valence and the last point in use.

#include "mesh/common/params.h"
#include "mesh/common/totals.h"

KERNEL(THREADS)(Params params, const GLOBAL uint *restrict first_edges, GLOBAL Totals *restrict totals) {
    uint point = element(params);
    if (point >= params.end) {
        return;
    }
    uint end = first_edges[point + 1u], valence = end - first_edges[point];
    if (valence > RUN) {
        atomic_max(&totals->max_valence, valence);
    }
    if (valence > 0u && end == params.half_edges) {
        totals->used_points = point + 1u;
    }
}
