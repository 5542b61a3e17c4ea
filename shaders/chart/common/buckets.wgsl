// Rows of a density, sorted so that they can be counted in workgroup memory.
//
// A cell's bucket is its index modulo BUCKETS, which spreads a dense part of the chart over all
// buckets. A row's key is the number of its cell within that bucket.

const BUCKETS = 256u;
const BUCKET_CELLS = 4096u;
const BLOCK_ROWS = 4096u;

struct SortedBlock {
    // Where each bucket's keys begin, and in the high half where they end.
    buckets: array<u32, BUCKETS>,
    // Two to a word.
    keys: array<u32, BLOCK_ROWS / 2u>,
}
