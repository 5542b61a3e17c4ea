// Finding the crowded cells of a density. `shaders/chart/common/modes.wgsl` explains how, and why.

#include "chart/common/density.h"

#define VOTING_ROWS 2048u

INLINE uint slot_of(uint cell) {
    return cell * 0x9e3779b9u >> 24;
}

// The row that a thread puts up for election, of those from `first` on.
INLINE uint voting_row(uint first, uint rows) {
    return min(first + thread_index() * (VOTING_ROWS / THREADS), rows - 1u);
}

// Every thread must call this together. What each has written to workgroup memory is visible afterwards.
INLINE void elect_modes(LOCAL uint *modes, uint cell) {
    modes[thread_index()] = NO_CELL;
    sync_group();
    if (cell != NO_CELL) {
        modes[slot_of(cell)] = cell;
    }
    sync_group();
}
