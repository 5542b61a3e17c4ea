// A counting sort of each block of a density's rows by bucket, with a thread for each bucket.

#import chart/common/buckets
#import chart/common/density
#import scan/workgroup

const ROWS_EACH = BLOCK_ROWS / THREADS;

@group(0) @binding(5) var<storage, read_write> blocks: array<SortedBlock>;

// Each bucket's number of keys, and then the place of its next one.
var<workgroup> cursors: array<atomic<u32>, BUCKETS>;
var<workgroup> keys: array<atomic<u32>, BLOCK_ROWS / 2u>;

@compute @workgroup_size(THREADS)
fn main(
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
) {
    let rows = params.columns.rows;
    for (var first = group.x * BLOCK_ROWS; first < rows; first += groups.x * BLOCK_ROWS) {
        let block = (params.columns.first_row + first) / BLOCK_ROWS;
        var cells: array<u32, ROWS_EACH>;
        for (var turn = 0u; turn < ROWS_EACH; turn++) {
            // With no branch around the loads, all of them can be under way at once.
            let row = first + turn * THREADS + thread;
            cells[turn] = select(NO_CELL, cell_of(min(row, rows - 1u)), row < rows);
        }
        atomicStore(&cursors[thread], 0u);
        for (var word = thread; word < BLOCK_ROWS / 2u; word += THREADS) {
            atomicStore(&keys[word], 0u);
        }
        workgroupBarrier();

        for (var turn = 0u; turn < ROWS_EACH; turn++) {
            if cells[turn] != NO_CELL {
                atomicAdd(&cursors[cells[turn] % BUCKETS], 1u);
            }
        }
        workgroupBarrier();

        let count = atomicLoad(&cursors[thread]);
        let begin = workgroup_scan(thread, count).before;
        atomicStore(&cursors[thread], begin);
        blocks[block].buckets[thread] = begin | ((begin + count) << 16u);
        workgroupBarrier();

        for (var turn = 0u; turn < ROWS_EACH; turn++) {
            if cells[turn] != NO_CELL {
                let place = atomicAdd(&cursors[cells[turn] % BUCKETS], 1u);
                atomicOr(&keys[place / 2u], (cells[turn] / BUCKETS) << (16u * (place % 2u)));
            }
        }
        workgroupBarrier();

        for (var word = thread; word < BLOCK_ROWS / 2u; word += THREADS) {
            blocks[block].keys[word] = atomicLoad(&keys[word]);
        }
    }
}
