// A thread for each half-edge, and one more: marks in traversal order whether it is split and
// whether it owns its edge. The last, empty mark makes each prefix sum end in its total.

#include "mesh/common/params.h"

KERNEL(THREADS)(Params params, const GLOBAL uint *restrict positions, const GLOBAL uint *restrict leaders,
                const GLOBAL uint *restrict claims, GLOBAL uint *restrict split_marks,
                GLOBAL uint *restrict owner_marks) {
    uint edge = element(params);
    if (edge >= params.end) {
        return;
    }
    uint position = edge, claim = 0u;
    if (edge < params.half_edges) {
        position = position_of(params, positions, edge);
        claim = claims[leaders[edge]];
    }
    split_marks[position] = claim != 0u;
    owner_marks[position] = claim == ~position;
}
