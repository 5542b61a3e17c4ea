// Taking space in the work buffers. Counters run on past a buffer's end, so that the host
// learns how much the frame needs.

#import raster/common/grid
#import raster/common/work
#import scan/workgroup

@group(0) @binding(1) var<storage, read_write> counters: array<atomic<u32>, 2u * COUNTERS>;

var<workgroup> broadcast_word: u32;

// Thread 0's value, for all. Every thread must call this together.
fn broadcast(thread: u32, value: u32) -> u32 {
    if thread == 0u {
        broadcast_word = value;
    }
    return workgroupUniformLoad(&broadcast_word);
}

// `count`, or zero if there is a fault that is not `tolerated`. Those that this stage can cause
// must be. Every thread must call this together.
fn unless_failed(thread: u32, count: u32, tolerated: u32) -> u32 {
    var faults = 0u;
    if thread == 0u {
        faults = atomicLoad(&counters[FAULTS]) & ~tolerated;
    }
    return broadcast(thread, select(0u, count, faults == 0u));
}

// `unless_failed` for `before` plus how much of the buffer `input` is in use. One thread asks for
// all, since atomic loads of one word are serialised.
fn used(thread: u32, input: u32, before: u32, tolerated: u32) -> u32 {
    var count = 0u;
    if thread == 0u {
        count = before + atomicLoad(&counters[input]);
    }
    return unless_failed(thread, count, tolerated);
}

// The first of `count` new elements, or NONE if the buffer is full.
fn allocate(counter: u32, count: u32, capacity: u32) -> u32 {
    let first = atomicAdd(&counters[counter], count);
    let has_wrapped = first + count < first;
    if has_wrapped || first + count > capacity {
        atomicOr(&counters[FAULTS], (1u << counter) | select(0u, COUNTER_WRAPPED, has_wrapped));
        return NONE;
    }
    return first;
}

// `allocate` for every thread with one atomic, in thread order. All must call it together.
fn allocate_together(thread: u32, counter: u32, count: u32, capacity: u32) -> u32 {
    return allocate_scanned(thread, counter, workgroup_scan(thread, count), capacity);
}

// The same for counts that have been scanned.
fn allocate_scanned(thread: u32, counter: u32, sums: Sums, capacity: u32) -> u32 {
    var first = 0u;
    if thread == 0u && sums.total > 0u {
        first = allocate(counter, sums.total, capacity);
    }
    first = broadcast(thread, first);
    return select(first + sums.before, NONE, first == NONE);
}
