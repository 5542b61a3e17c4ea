// Neighbouring threads hold neighbouring edges, which mostly lie in one tile. Atomics on one word
// take turns, so within a warp the first thread of each run of equal keys acts for the rest.
// Every thread must call these together.

#if LANES > 1

INLINE bool starts_run(uint key) {
    uint previous = from_lane_below(key, 1);
    return key != previous || thread_index() % LANES == 0u;
}

// Adds one to `counter` and returns what it held, unless `key` is NONE.
INLINE uint take_ticket(GLOBAL uint *counter, uint key) {
    uint lane = thread_index() % LANES, starts = lanes_where(starts_run(key));
    uint leader = LANES - 1u - clz(starts << (LANES - 1u - lane) >> (LANES - 1u - lane));
    uint later = (starts >> 1 | 1u << (LANES - 1u)) >> lane;
    uint first = lane == leader && key != NONE ? atomic_add(counter, popcount(later ^ (later - 1u))) : 0u;
    return from_lane(first, leader) + lane - leader;
}

#else

INLINE bool starts_run(uint key) {
    return true;
}

INLINE uint take_ticket(GLOBAL uint *counter, uint key) {
    return key != NONE ? atomic_add(counter, 1u) : 0u;
}

#endif
