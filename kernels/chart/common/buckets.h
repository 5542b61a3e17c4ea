// Rows of a density, sorted so that they can be counted in workgroup memory.
// `shaders/chart/common/buckets.wgsl` explains how.

#define BUCKETS 256u
#define BUCKET_CELLS 4096u
#define BLOCK_ROWS 4096u

typedef struct {
    // Where each bucket's keys begin, and in the high half where they end.
    uint buckets[BUCKETS];
    // Two to a word.
    uint keys[BLOCK_ROWS / 2u];
} SortedBlock;
