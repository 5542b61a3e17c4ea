#include "mesh/common/params.h"

// The new half-edge that runs against an old one, and its successor, which starts where the old
// one does.
typedef struct {
    uint edge, next;
} Opposite;

INLINE Opposite opposite_of(const GLOBAL uint *position_loops, const GLOBAL uint *loop_starts, uint position) {
    uint rank = position_loops[position], start = loop_starts[rank];
    Opposite opposite;
    opposite.edge = start + (loop_starts[rank + 1u] - 1u - position);
    opposite.next = position == start ? start : opposite.edge + 1u;
    return opposite;
}
