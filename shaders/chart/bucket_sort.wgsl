// A counting sort of each block of a density's rows by bucket, with a thread for each bucket.

#import chart/common/buckets
#import chart/common/density
#import scan/workgroup

const ROWS_EACH = BLOCK_ROWS / THREADS;
// One row in so many stands for election as its bucket's mode. A crowded cell mostly wins.
const ROWS_A_VOTE = 8u;
// A row's rank in its bucket goes above the bits of its cell.
const CELL_BITS = 20u;

@group(0) @binding(5) var<storage, read_write> blocks: array<SortedBlock>;

var<workgroup> modes: array<atomic<u32>, BUCKETS>;
var<workgroup> mode_rows: array<atomic<u32>, BUCKETS>;
// Each bucket's number of keys, and then the place of its first.
var<workgroup> tallies: array<atomic<u32>, BUCKETS>;
var<workgroup> keys: array<atomic<u32>, BLOCK_ROWS / 2u>;

// Returns the cell with its rank, or NO_CELL if it is its bucket's mode.
fn tally(cell: u32) -> u32 {
    let bucket = bucket_of(cell);
    if atomicLoad(&modes[bucket]) == cell / BUCKETS {
        atomicAdd(&mode_rows[bucket], 1u);
        return NO_CELL;
    }
    return cell | (atomicAdd(&tallies[bucket], 1u) << CELL_BITS);
}

fn store_key(ranked: u32) {
    let cell = ranked & ((1u << CELL_BITS) - 1u);
    let place = atomicLoad(&tallies[bucket_of(cell)]) + (ranked >> CELL_BITS);
    atomicOr(&keys[place / 2u], (cell / BUCKETS) << (16u * (place % 2u)));
}

@compute @workgroup_size(THREADS)
fn main(
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
) {
    atomicStore(&modes[thread], 0u);
    workgroupBarrier();
    let rows = params.columns.rows;
    for (var first = group.x * BLOCK_ROWS; first < rows; first += groups.x * BLOCK_ROWS) {
        let block = (params.columns.first_row + first) / BLOCK_ROWS;
        var cells: array<u32, ROWS_EACH>;
        for (var turn = 0u; turn < ROWS_EACH; turn++) {
            // With no branch around the loads, all of them can be under way at once.
            let row = first + turn * THREADS + thread;
            cells[turn] = select(NO_CELL, cell_of(min(row, rows - 1u)), row < rows);
        }
        for (var turn = 0u; turn < ROWS_EACH; turn++) {
            if cells[turn] != NO_CELL && thread % ROWS_A_VOTE == turn % ROWS_A_VOTE {
                atomicStore(&modes[bucket_of(cells[turn])], cells[turn] / BUCKETS);
            }
        }
        atomicStore(&mode_rows[thread], 0u);
        atomicStore(&tallies[thread], 0u);
        for (var word = thread; word < BLOCK_ROWS / 2u; word += THREADS) {
            atomicStore(&keys[word], 0u);
        }
        workgroupBarrier();

        for (var turn = 0u; turn < ROWS_EACH; turn++) {
            if cells[turn] != NO_CELL {
                cells[turn] = tally(cells[turn]);
            }
        }
        workgroupBarrier();

        let count = atomicLoad(&tallies[thread]);
        let places = workgroup_scan(thread, count);
        atomicStore(&tallies[thread], places.before);
        let high_halves = vec2u(places.before + count, atomicLoad(&mode_rows[thread])) << vec2u(16u);
        blocks[block].buckets[thread] = vec2u(places.before, atomicLoad(&modes[thread])) | high_halves;
        workgroupBarrier();

        for (var turn = 0u; turn < ROWS_EACH; turn++) {
            if cells[turn] != NO_CELL {
                store_key(cells[turn]);
            }
        }
        workgroupBarrier();

        for (var word = thread; word < BLOCK_ROWS / 2u; word += THREADS) {
            if 2u * word < places.total {
                blocks[block].keys[word] = atomicLoad(&keys[word]);
            }
        }
    }
}
