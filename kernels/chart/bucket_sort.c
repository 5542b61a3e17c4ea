// A counting sort of each block of a density's rows by bucket, with a thread for each bucket.

#include "chart/common/buckets.h"
#include "chart/common/density.h"
#include "scan/workgroup.h"

#define ROWS_EACH (BLOCK_ROWS / THREADS)
// One row in so many stands for election as its bucket's mode. A crowded cell mostly wins.
#define ROWS_A_VOTE 8u
// A row's rank in its bucket goes above the bits of its cell.
#define CELL_BITS 20u

typedef struct {
    ScanStorage scan;
    uint modes[BUCKETS], mode_rows[BUCKETS];
    // Each bucket's number of keys, and then the place of its first.
    uint tallies[BUCKETS];
    uint keys[BLOCK_ROWS / 2u];
} SortStorage;

// Returns the cell with its rank, or NO_CELL if it is its bucket's mode.
INLINE uint tally(LOCAL SortStorage *storage, uint cell) {
    uint bucket = bucket_of(cell);
    if (storage->modes[bucket] == cell / BUCKETS) {
        atomic_add(&storage->mode_rows[bucket], 1u);
        return NO_CELL;
    }
    return cell | atomic_add(&storage->tallies[bucket], 1u) << CELL_BITS;
}

INLINE void store_key(LOCAL SortStorage *storage, uint ranked) {
    uint cell = ranked & ((1u << CELL_BITS) - 1u), place = storage->tallies[bucket_of(cell)] + (ranked >> CELL_BITS);
    atomic_or(&storage->keys[place / 2u], cell / BUCKETS << 16u * (place % 2u));
}

KERNEL(THREADS)(Params params, const GLOBAL uint *column0, const GLOBAL uint *column1, GLOBAL SortedBlock *blocks) {
    SHARED SortStorage storage;
    uint thread = thread_index(), rows = params.columns.rows;
    storage.modes[thread] = 0u;
    sync_group();
    for (uint first = group_index() * BLOCK_ROWS; first < rows; first += group_count() * BLOCK_ROWS) {
        GLOBAL SortedBlock *block = &blocks[(params.columns.first_row + first) / BLOCK_ROWS];
        uint cells[ROWS_EACH];
        UNROLL for (uint turn = 0u; turn < ROWS_EACH; turn++) {
            // With no branch around the loads, all of them can be under way at once.
            uint row = first + turn * THREADS + thread;
            uint cell = cell_of(load_position(COLUMN(0), COLUMN(1), min(row, rows - 1u)), params.cells);
            cells[turn] = row < rows ? cell : NO_CELL;
        }
        UNROLL for (uint turn = 0u; turn < ROWS_EACH; turn++) {
            if (cells[turn] != NO_CELL && thread % ROWS_A_VOTE == turn % ROWS_A_VOTE) {
                storage.modes[bucket_of(cells[turn])] = cells[turn] / BUCKETS;
            }
        }
        storage.mode_rows[thread] = storage.tallies[thread] = 0u;
        for (uint word = thread; word < BLOCK_ROWS / 2u; word += THREADS) {
            storage.keys[word] = 0u;
        }
        sync_group();

        UNROLL for (uint turn = 0u; turn < ROWS_EACH; turn++) {
            if (cells[turn] != NO_CELL) {
                cells[turn] = tally(&storage, cells[turn]);
            }
        }
        sync_group();

        uint count = storage.tallies[thread];
        Sums places = workgroup_scan(&storage.scan, thread, count);
        storage.tallies[thread] = places.before;
        block->buckets[thread] = make_uint2(places.before | (places.before + count) << 16,
                                            storage.modes[thread] | storage.mode_rows[thread] << 16);
        sync_group();

        UNROLL for (uint turn = 0u; turn < ROWS_EACH; turn++) {
            if (cells[turn] != NO_CELL) {
                store_key(&storage, cells[turn]);
            }
        }
        sync_group();

        for (uint word = thread; 2u * word < places.total; word += THREADS) {
            block->keys[word] = storage.keys[word];
        }
    }
}
