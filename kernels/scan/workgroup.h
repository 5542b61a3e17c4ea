// A prefix sum across a workgroup of THREADS threads: by warp shuffles on CUDA, and in local memory
// alone on OpenCL.

// Scans move 32-bit words. They add them as integers, which wrap, unless this is set.
#ifndef SCAN_FLOATS
#define SCAN_FLOATS 0u
#endif

// What a prefix sum tells one thread.
typedef struct {
    // The sum over the threads before it.
    uint before;
    // The sum over all threads.
    uint total;
} Sums;

INLINE uint scan_add(uint a, uint b) {
    return SCAN_FLOATS ? as_uint(as_float(a) + as_float(b)) : a + b;
}

#if LANES > 1

typedef struct {
    uint warp_totals[THREADS / LANES];
} ScanStorage;

// The sum over the lanes up to and including this one.
INLINE uint warp_scan(uint lane, uint value) {
    UNROLL for (uint distance = 1; distance < LANES; distance *= 2) {
        uint lower = from_lane_below(value, distance);
        value = lane >= distance ? scan_add(lower, value) : value;
    }
    return value;
}

// Every thread must call this together.
INLINE Sums workgroup_scan(LOCAL ScanStorage *storage, uint thread, uint value) {
    uint lane = thread % LANES;
    uint through = warp_scan(lane, value);
    uint below = from_lane_below(through, 1);
    // An earlier call may still be reading the totals.
    sync_group();
    if (lane == LANES - 1u) {
        storage->warp_totals[thread / LANES] = through;
    }
    sync_group();
    Sums sums = {0u, 0u};
    UNROLL for (uint warp = 0; warp < THREADS / LANES; warp++) {
        sums.before = warp == thread / LANES ? sums.total : sums.before;
        sums.total = scan_add(sums.total, storage->warp_totals[warp]);
    }
    sums.before = scan_add(sums.before, lane == 0u ? 0u : below);
    return sums;
}

#else

// Each thread of the first stage sums this many values by itself.
#define SCAN_RUN 16u
#define SCAN_RUNS (THREADS / SCAN_RUN)

typedef struct {
    // The spare word after each run puts the runs in different banks.
    uint values[SCAN_RUNS][SCAN_RUN + 1u];
    uint run_totals[SCAN_RUNS];
} ScanStorage;

// Every thread must call this together.
INLINE Sums workgroup_scan(LOCAL ScanStorage *storage, uint thread, uint value) {
    storage->values[thread / SCAN_RUN][thread % SCAN_RUN] = value;
    sync_group();
    if (thread < SCAN_RUNS) {
        uint sum = 0u;
        UNROLL for (uint i = 0; i < SCAN_RUN; i++) {
            uint next = scan_add(sum, storage->values[thread][i]);
            storage->values[thread][i] = sum;
            sum = next;
        }
        storage->run_totals[thread] = sum;
    }
    sync_group();
    Sums sums = {0u, 0u};
    UNROLL for (uint run = 0; run < SCAN_RUNS; run++) {
        sums.before = run == thread / SCAN_RUN ? sums.total : sums.before;
        sums.total = scan_add(sums.total, storage->run_totals[run]);
    }
    sums.before = scan_add(sums.before, storage->values[thread / SCAN_RUN][thread % SCAN_RUN]);
    return sums;
}

#endif
