// Counts each row into the cell that it falls in.

#import chart/common/density

@group(0) @binding(5) var<storage, read_write> counts: array<atomic<u32>>;

@compute @workgroup_size(THREADS)
fn main(
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
) {
    // Atomics on one cell run one after another, so a thread adds up its repeats first.
    var cell = 0u;
    var repeats = 0u;
    for (var row = first_block(group) + thread; row < params.columns.rows; row += stride(groups)) {
        let next = cell_of(row);
        if next == NO_CELL {
            continue;
        }
        if next != cell && repeats > 0u {
            atomicAdd(&counts[cell], repeats);
            repeats = 0u;
        }
        cell = next;
        repeats++;
    }
    if repeats > 0u {
        atomicAdd(&counts[cell], repeats);
    }
}
