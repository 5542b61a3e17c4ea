// What the passes that sort each point's group of half-edges have in common.

#include "mesh/common/params.h"

// Whether to sort by end point first, or by number alone.
#ifndef BY_END
#define BY_END 1u
#endif

typedef struct {
    uint end;
    uint edge;
} Key;

INLINE Key key_at(const GLOBAL uint *unsorted, const GLOBAL uint *ends, uint slot) {
    uint edge = unsorted[slot];
    Key key = {BY_END ? ends[edge] : 0u, edge};
    return key;
}

INLINE bool precedes(Key a, Key b) {
    return a.end == b.end ? a.edge < b.edge : a.end < b.end;
}

INLINE void put(GLOBAL uint *sorted, GLOBAL uint *sorted_ends, uint slot, Key key) {
    sorted[slot] = key.edge;
    if (BY_END) {
        sorted_ends[slot] = key.end;
    }
}
