// A thread for each half-edge: finds its new number, and lists the split ones ahead of the rest.

#include "mesh/common/params.h"

KERNEL(THREADS)(Params params, const GLOBAL uint *restrict positions, const GLOBAL uint *restrict splits_before,
                GLOBAL uint *restrict edge_map, GLOBAL uint *restrict sources) {
    uint edge = element(params);
    if (edge >= params.end) {
        return;
    }
    uint position = position_of(params, positions, edge), splits = splits_before[position];
    bool is_split = splits_before[position + 1u] > splits;
    edge_map[edge] = position + splits * params.inserts;
    sources[is_split ? splits : params.splits + position - splits] = edge;
}
