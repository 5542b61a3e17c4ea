// Counts the sorted rows of a density. A workgroup makes the histogram of one bucket over
// `job_blocks` blocks.

#include "chart/common/buckets.h"
#include "chart/common/grid.h"

// So many threads read one block together, which keeps their loads in one sector.
#define BLOCK_READERS 4u

typedef struct {
    uint blocks, cells, job_blocks, padding;
} Params;

KERNEL(THREADS)(Params params, const GLOBAL SortedBlock *restrict blocks, GLOBAL uint *counts) {
    SHARED uint bucket_counts[BUCKET_CELLS];
    uint thread = thread_index(), jobs = BUCKETS * ((params.blocks + params.job_blocks - 1u) / params.job_blocks);
    uint bucket_cells = (params.cells + BUCKETS - 1u) / BUCKETS;
    for (uint job = group_index(); job < jobs; job += group_count()) {
        uint bucket = job % BUCKETS, first = job / BUCKETS * params.job_blocks;
        uint end = min(first + params.job_blocks, params.blocks);
        for (uint key = thread; key < bucket_cells; key += THREADS) {
            bucket_counts[key] = 0u;
        }
        sync_group();

        for (uint block = first + thread / BLOCK_READERS; block < end; block += THREADS / BLOCK_READERS) {
            uint2 header = blocks[block].buckets[bucket];
            if (thread % BLOCK_READERS == 0u) {
                atomic_add(&bucket_counts[header.y & 0xffffu], header.y >> 16);
            }
            uint span = header.x;
            for (uint place = (span & 0xffffu) + thread % BLOCK_READERS; place < span >> 16; place += BLOCK_READERS) {
                atomic_add(&bucket_counts[blocks[block].keys[place / 2u] >> 16u * (place % 2u) & 0xffffu], 1u);
            }
        }
        sync_group();

        for (uint key = thread; key < bucket_cells; key += THREADS) {
            if (bucket_counts[key] > 0u) {
                atomic_add(&counts[cell_in(bucket, key)], bucket_counts[key]);
            }
        }
    }
}
