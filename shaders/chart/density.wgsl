// Counts each row into the cell that it falls in.

#import chart/common/density

@group(0) @binding(5) var<storage, read_write> counts: array<atomic<u32>>;

@compute @workgroup_size(THREADS)
fn main(grid: Grid) {
    // Atomics on one cell run one after another, so a thread adds up its repeats first.
    var cell = 0u;
    var repeats = 0u;
    for (var row = first_block(grid) + grid.thread; row < params.columns.rows; row += stride(grid)) {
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
