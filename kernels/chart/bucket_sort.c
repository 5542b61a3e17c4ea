// A counting sort of each block of a density's rows by bucket, with a thread for each bucket.

#include "chart/common/buckets.h"
#include "chart/common/density.h"
#include "scan/workgroup.h"

#define ROWS_EACH (BLOCK_ROWS / THREADS)

KERNEL(THREADS)(Params params, const GLOBAL uint *column0, const GLOBAL uint *column1, GLOBAL SortedBlock *blocks) {
    SHARED ScanStorage storage;
    // Each bucket's number of keys, and then the place of its next one.
    SHARED uint cursors[BUCKETS];
    SHARED uint keys[BLOCK_ROWS / 2u];
    uint thread = thread_index(), rows = params.columns.rows;
    for (uint first = group_index() * BLOCK_ROWS; first < rows; first += group_count() * BLOCK_ROWS) {
        GLOBAL SortedBlock *block = &blocks[(params.columns.first_row + first) / BLOCK_ROWS];
        uint cells[ROWS_EACH];
        UNROLL for (uint turn = 0u; turn < ROWS_EACH; turn++) {
            // With no branch around the loads, all of them can be under way at once.
            uint row = first + turn * THREADS + thread;
            uint cell = cell_of(load_position(COLUMN(0), COLUMN(1), min(row, rows - 1u)), params.cells);
            cells[turn] = row < rows ? cell : NO_CELL;
        }
        cursors[thread] = 0u;
        for (uint word = thread; word < BLOCK_ROWS / 2u; word += THREADS) {
            keys[word] = 0u;
        }
        sync_group();

        UNROLL for (uint turn = 0u; turn < ROWS_EACH; turn++) {
            if (cells[turn] != NO_CELL) {
                atomic_add(&cursors[cells[turn] % BUCKETS], 1u);
            }
        }
        sync_group();

        uint count = cursors[thread], begin = workgroup_scan(&storage, thread, count).before;
        cursors[thread] = begin;
        block->buckets[thread] = begin | (begin + count) << 16;
        sync_group();

        UNROLL for (uint turn = 0u; turn < ROWS_EACH; turn++) {
            if (cells[turn] != NO_CELL) {
                uint place = atomic_add(&cursors[cells[turn] % BUCKETS], 1u);
                atomic_or(&keys[place / 2u], cells[turn] / BUCKETS << 16u * (place % 2u));
            }
        }
        sync_group();

        for (uint word = thread; word < BLOCK_ROWS / 2u; word += THREADS) {
            block->keys[word] = keys[word];
        }
    }
}
