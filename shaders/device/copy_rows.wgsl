// A thread for each word written: copies consecutive bytes into rows, at any alignment.

// In bytes.
struct Params {
    source_start: u32,
    // Where the first row starts and the last one ends.
    start: u32,
    end: u32,
    width: u32,
    pitch: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage> source: array<u32>;
@group(0) @binding(2) var<storage, read_write> words: array<u32>;

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let first = 4u * id.x;
    if first >= params.end {
        return;
    }
    var word = words[id.x];
    for (var byte = max(first, params.start); byte < min(first + 4u, params.end); byte++) {
        let row = (byte - params.start) / params.pitch;
        let column = (byte - params.start) % params.pitch;
        if column < params.width {
            let at = params.source_start + row * params.width + column;
            word = insertBits(word, source[at / 4u] >> (at % 4u * 8u), byte % 4u * 8u, 8u);
        }
    }
    words[id.x] = word;
}
