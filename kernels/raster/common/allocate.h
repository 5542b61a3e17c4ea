// Taking space in the work buffers. Counters run on past a buffer's end, so that the host learns
// how much the frame needs.

#include "raster/common/grid.h"
#include "scan/workgroup.h"

// The buffer that a stage takes space in.
typedef struct {
    GLOBAL uint *counters;
    uint counter, capacity;
} Heap;

typedef struct {
    ScanStorage scan;
    uint first;
} HeapStorage;

// `count`, or zero if there is a fault that is not `tolerated`. Those that this stage can cause
// must be, so that all threads get the same answer.
INLINE uint unless_failed(Heap heap, uint count, uint tolerated) {
    return (heap.counters[FAULTS] & ~tolerated) == 0u ? count : 0u;
}

// The first of `count` new elements, or NONE if the buffer is full.
INLINE uint allocate(Heap heap, uint count) {
    uint first = atomic_add(&heap.counters[heap.counter], count);
    ulong end = (ulong)first + count;
    if (end <= heap.capacity) {
        return first;
    }
    atomic_or(&heap.counters[FAULTS], 1u << heap.counter | (end > NONE ? COUNTER_WRAPPED : 0u));
    return NONE;
}

// `allocate` for every thread with one atomic, in thread order, from a scan of their counts. All
// must call it together.
INLINE uint allocate_scanned(LOCAL HeapStorage *storage, Heap heap, Sums sums) {
    if (thread_index() == 0u) {
        storage->first = sums.total > 0u ? allocate(heap, sums.total) : 0u;
    }
    sync_group();
    return storage->first == NONE ? NONE : storage->first + sums.before;
}

// The same from the counts themselves.
INLINE uint allocate_together(LOCAL HeapStorage *storage, Heap heap, uint count) {
    return allocate_scanned(storage, heap, workgroup_scan(&storage->scan, thread_index(), count));
}
