// Rows of a density, sorted so that they can be counted in workgroup memory.
//
// Each BUCKETS consecutive cells have one key, and go to all the buckets from a hash of it on. That
// spreads any part of the chart over all buckets. One crowded cell would still overload its bucket,
// so each block has a mode for each bucket: a key whose rows it counts and does not store.

const BUCKETS = 256u;
const BUCKET_CELLS = 4096u;
const BLOCK_ROWS = 4096u;

struct SortedBlock {
    // For each bucket, in half words: where its keys begin and end, its mode, and the mode's rows.
    buckets: array<vec2u, BUCKETS>,
    // Two to a word.
    keys: array<u32, BLOCK_ROWS / 2u>,
}

fn first_bucket(key: u32) -> u32 {
    return (key * 0x9e3779b9u) >> 24u;
}

fn bucket_of(cell: u32) -> u32 {
    return (cell + first_bucket(cell / BUCKETS)) % BUCKETS;
}

fn cell_in(bucket: u32, key: u32) -> u32 {
    return key * BUCKETS + (bucket - first_bucket(key)) % BUCKETS;
}
