// Counts each row into the cell that it falls in.

#import chart/common/modes

@group(0) @binding(5) var<storage, read_write> counts: array<atomic<u32>>;

var<workgroup> mode_rows: array<atomic<u32>, THREADS>;

fn count_row(cell: u32) {
    if cell == NO_CELL {
        return;
    }
    if mode_in(slot_of(cell)) == cell {
        atomicAdd(&mode_rows[slot_of(cell)], 1u);
    } else {
        atomicAdd(&counts[cell], 1u);
    }
}

@compute @workgroup_size(THREADS)
fn main(
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
) {
    for (var first = group.x * VOTING_ROWS; first < params.columns.rows; first += groups.x * VOTING_ROWS) {
        atomicStore(&mode_rows[thread], 0u);
        elect_modes(thread, first);
        for (var row = first + thread; row < min(first + VOTING_ROWS, params.columns.rows); row += THREADS) {
            count_row(cell_of(row));
        }
        workgroupBarrier();
        if mode_in(thread) != NO_CELL {
            atomicAdd(&counts[mode_in(thread)], atomicLoad(&mode_rows[thread]));
        }
    }
}
