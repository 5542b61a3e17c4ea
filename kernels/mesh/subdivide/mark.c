// A thread for each half-edge, and one more: marks in traversal order whether it is split and
// whether it owns its edge. The last, empty mark makes each prefix sum end in its total.

#include "mesh/common/params.h"

KERNEL(THREADS)(Params params, const GLOBAL uint *restrict positions, const GLOBAL uint *restrict leaders,
                const GLOBAL uint *restrict owner_keys, GLOBAL uint *restrict split_marks,
                GLOBAL uint *restrict owner_marks) {
    uint edge = element(params);
    if (edge >= params.end) {
        return;
    }
    uint position = edge, owner_key = 0u;
    if (edge < params.half_edges) {
        position = position_of(params, positions, edge);
        owner_key = owner_keys[leaders[edge]];
    }
    split_marks[position] = owner_key != 0u;
    owner_marks[position] = owner_key == ~position;
}
