// A thread for each word: fills memory with a pattern of `period` words.

struct Params {
    words: u32,
    // The word of the pattern that comes first.
    phase: u32,
    period: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage> pattern: array<u32>;
@group(0) @binding(2) var<storage, read_write> words: array<u32>;

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x < params.words {
        words[id.x] = pattern[(params.phase + id.x) % params.period];
    }
}
