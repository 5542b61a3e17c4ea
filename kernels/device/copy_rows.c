// A thread for each word written: copies consecutive bytes into rows, at any alignment.

// In bytes.
typedef struct {
    uint source_start;
    // Where the first row starts and the last one ends.
    uint start;
    uint end;
    uint width;
    uint pitch;
} Params;

KERNEL(256)(Params params, const GLOBAL uchar *restrict source, GLOBAL uchar *restrict words) {
    uint first = 4u * global_index();
    for (uint byte = max(first, params.start); byte < min(first + 4u, params.end); byte++) {
        uint row = (byte - params.start) / params.pitch;
        uint column = (byte - params.start) % params.pitch;
        if (column < params.width) {
            words[byte] = source[params.source_start + row * params.width + column];
        }
    }
}
