// A thread for each word: fills memory with a pattern of `period` words.

typedef struct {
    uint words;
    // The word of the pattern that comes first.
    uint phase;
    uint period;
} Params;

KERNEL(256)(Params params, const GLOBAL uint *restrict pattern, GLOBAL uint *restrict words) {
    uint at = global_index();
    if (at < params.words) {
        words[at] = pattern[(params.phase + at) % params.period];
    }
}
