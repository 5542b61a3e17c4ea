// Workgroups stride over their elements, since only the device knows how many there are.

#include "raster/common/work.h"

#define THREADS 256u

// All threads of a workgroup go round together, so the body may hold barriers.
#define FOR_EACH_BLOCK(block, count) \
    for (uint block = group_index() * THREADS; block < (count); block += group_count() * THREADS)
#define FOR_EACH(index, count) for (uint index = global_index(); index < (count); index += group_count() * THREADS)

// How much of a buffer is in use, or zero once a stage has failed.
INLINE uint total(const GLOBAL uint *counters, uint counter) {
    uint count = counters[counter];
    return counters[FAULTS] == 0u ? count : 0u;
}
