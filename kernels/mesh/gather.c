// A thread for each index: looks it up in a table.

#include "mesh/common/params.h"

KERNEL(THREADS)(Params params, const GLOBAL uint *restrict indices, const GLOBAL uint *restrict table,
                GLOBAL uint *restrict gathered) {
    uint at = element(params);
    if (at >= params.end) {
        return;
    }
    gathered[at] = table[indices[at]];
}
