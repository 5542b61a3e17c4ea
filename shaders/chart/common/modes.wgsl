// Finding the crowded cells of a density. Atomics on one word of device memory are serialised, so
// a workgroup totals the rows of those cells in its own memory first.
//
// Each thread has a slot. A sample of the rows write their cells to the slots that those hash to,
// and whichever stays is the slot's mode. The more rows a cell has, the likelier it is to stay.

#import chart/common/density

// The rows that one election holds for.
const VOTING_ROWS = 2048u;

var<workgroup> modes: array<atomic<u32>, THREADS>;

fn slot_of(cell: u32) -> u32 {
    return (cell * 0x9e3779b9u) >> 24u;
}

// For the rows from `first` on. Every thread must call this together. What each has written to
// workgroup memory is visible afterwards.
fn elect_modes(thread: u32, first: u32) {
    atomicStore(&modes[thread], NO_CELL);
    workgroupBarrier();
    let cell = cell_of(min(first + thread * (VOTING_ROWS / THREADS), params.columns.rows - 1u));
    if cell != NO_CELL {
        atomicStore(&modes[slot_of(cell)], cell);
    }
    workgroupBarrier();
}

fn mode_in(slot: u32) -> u32 {
    return atomicLoad(&modes[slot]);
}
