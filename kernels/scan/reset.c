// Zeroes the tile statuses of `chain`, so that its epochs can start again.

typedef struct {
    uint words;
} Params;

KERNEL(256)(Params params, GLOBAL uint *tile_status) {
    if (global_index() < params.words) {
        tile_status[global_index()] = 0u;
    }
}
