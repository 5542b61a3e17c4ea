// Counts the sorted rows of a density. A workgroup makes the histogram of one bucket over
// `job_blocks` blocks.

#import chart/common/buckets
#import raster/common/grid

// So many threads read one block together, which keeps their loads in one sector.
const BLOCK_READERS = 4u;

struct Params {
    blocks: u32,
    cells: u32,
    job_blocks: u32,
    padding: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage> blocks: array<SortedBlock>;
@group(0) @binding(2) var<storage, read_write> counts: array<atomic<u32>>;

var<workgroup> bucket_counts: array<atomic<u32>, BUCKET_CELLS>;

@compute @workgroup_size(THREADS)
fn main(
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
) {
    let jobs = BUCKETS * ((params.blocks + params.job_blocks - 1u) / params.job_blocks);
    let bucket_cells = (params.cells + BUCKETS - 1u) / BUCKETS;
    for (var job = group.x; job < jobs; job += groups.x) {
        let bucket = job % BUCKETS;
        let first = job / BUCKETS * params.job_blocks;
        let last = min(first + params.job_blocks, params.blocks) - 1u;
        for (var key = thread; key < bucket_cells; key += THREADS) {
            atomicStore(&bucket_counts[key], 0u);
        }
        workgroupBarrier();

        var next_header = blocks[min(first + thread / BLOCK_READERS, last)].buckets[bucket];
        for (var block = first + thread / BLOCK_READERS; block <= last; block += THREADS / BLOCK_READERS) {
            // The next one travels while these keys are counted.
            let header = next_header;
            next_header = blocks[min(block + THREADS / BLOCK_READERS, last)].buckets[bucket];
            if thread % BLOCK_READERS == 0u {
                atomicAdd(&bucket_counts[header.y & 0xffffu], header.y >> 16u);
            }
            let span = header.x;
            for (var place = (span & 0xffffu) + thread % BLOCK_READERS; place < (span >> 16u); place += BLOCK_READERS) {
                let key = extractBits(blocks[block].keys[place / 2u], 16u * (place % 2u), 16u);
                atomicAdd(&bucket_counts[key], 1u);
            }
        }
        workgroupBarrier();

        for (var key = thread; key < bucket_cells; key += THREADS) {
            let count = atomicLoad(&bucket_counts[key]);
            if count > 0u {
                atomicAdd(&counts[cell_in(bucket, key)], count);
            }
        }
    }
}
