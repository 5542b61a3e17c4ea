// Rows of a density, sorted so that they can be counted in workgroup memory.
// `shaders/chart/common/buckets.wgsl` explains how.

#define BUCKETS 256u
#define BUCKET_CELLS 4096u
#define BLOCK_ROWS 4096u

typedef struct {
    // For each bucket, in half words: where its keys begin and end, its mode, and the mode's rows.
    uint2 buckets[BUCKETS];
    // Two to a word.
    uint keys[BLOCK_ROWS / 2u];
} SortedBlock;

INLINE uint first_bucket(uint key) {
    return key * 0x9e3779b9u >> 24;
}

INLINE uint bucket_of(uint cell) {
    return (cell + first_bucket(cell / BUCKETS)) % BUCKETS;
}

INLINE uint cell_in(uint bucket, uint key) {
    return key * BUCKETS + (bucket - first_bucket(key)) % BUCKETS;
}
