// Copies words. Each thread has several loads in flight, which it takes to fill the memory bus.

const THREADS = 256u;

// In words.
struct CopyParams {
    source_start: u32,
    start: u32,
    count: u32,
}

@group(0) @binding(0) var<uniform> params: CopyParams;
@group(0) @binding(1) var<storage> source: array<u32>;
@group(0) @binding(2) var<storage, read_write> words: array<u32>;

@compute @workgroup_size(THREADS)
fn main(@builtin(local_invocation_index) thread: u32, @builtin(workgroup_id) group: vec3u) {
    // Threads past the end copy the last word again.
    let at = min((4u * group.x + vec4(0u, 1u, 2u, 3u)) * THREADS + thread, vec4(params.count - 1u));
    let read = params.source_start + at;
    let values = vec4(source[read.x], source[read.y], source[read.z], source[read.w]);
    let written = params.start + at;
    words[written.x] = values.x;
    words[written.y] = values.y;
    words[written.z] = values.z;
    words[written.w] = values.w;
}
