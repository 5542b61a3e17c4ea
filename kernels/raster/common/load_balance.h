// Shares uneven work out over a workgroup: one thread may own a thousand tasks and the rest none.

#include "raster/common/allocate.h"

typedef struct {
    HeapStorage heap;
    uint first_tasks[THREADS];
} BalanceStorage;

typedef struct {
    // The thread that asked for it.
    uint owner;
    // Its number among the owner's tasks.
    uint index;
} Task;

// Pools each thread's tasks and returns their total. Every thread must call this together.
// Whatever owners put in workgroup memory beforehand is visible afterwards.
INLINE uint pool_tasks(LOCAL BalanceStorage *storage, uint tasks) {
    Sums sums = workgroup_scan(&storage->heap.scan, thread_index(), tasks);
    storage->first_tasks[thread_index()] = sums.before;
    sync_group();
    return sums.total;
}

INLINE Task pooled_task(const LOCAL BalanceStorage *storage, uint number) {
    uint owner = 0u;
    UNROLL for (uint jump = THREADS / 2u; jump > 0u; jump /= 2u) {
        owner += storage->first_tasks[owner + jump] <= number ? jump : 0u;
    }
    Task task = {owner, number - storage->first_tasks[owner]};
    return task;
}
