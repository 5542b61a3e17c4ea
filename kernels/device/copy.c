// Copies words. Each thread has several loads in flight, which it takes to fill the memory bus.

#define THREADS 256u
#define WORDS 4u

// In words.
typedef struct {
    uint source_start;
    uint start;
    uint count;
} CopyParams;

KERNEL(THREADS)(CopyParams params, const GLOBAL uint *restrict source, GLOBAL uint *restrict words) {
    uint first = group_index() * WORDS * THREADS + thread_index();
    uint values[WORDS];
    UNROLL for (uint i = 0; i < WORDS; i++) {
        values[i] = source[params.source_start + min(first + i * THREADS, params.count - 1u)];
    }
    UNROLL for (uint i = 0; i < WORDS; i++) {
        if (first + i * THREADS < params.count) {
            words[params.start + first + i * THREADS] = values[i];
        }
    }
}
