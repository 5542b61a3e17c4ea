// Zeroes the board that `chain` posts on, so that its epochs can start again.

typedef struct {
    uint words;
} Params;

KERNEL(256)(Params params, GLOBAL uint *board) {
    if (global_index() < params.words) {
        board[global_index()] = 0u;
    }
}
