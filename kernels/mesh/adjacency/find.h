#include "mesh/common/params.h"

// Each point's half-edges, sorted by their ends.
typedef struct {
    const GLOBAL uint *first_edges;
    const GLOBAL uint *edges;
    const GLOBAL uint *ends;
} Groups;

// The lowest half-edge from `start` to `end`, or NONE.
INLINE uint find(Groups groups, uint start, uint end) {
    uint limit = groups.first_edges[start + 1u];
    uint low = groups.first_edges[start], high = limit;
    while (low < high) {
        uint middle = (low + high) / 2u;
        if (groups.ends[middle] < end) {
            low = middle + 1u;
        } else {
            high = middle;
        }
    }
    return low < limit && groups.ends[low] == end ? groups.edges[low] : NONE;
}
