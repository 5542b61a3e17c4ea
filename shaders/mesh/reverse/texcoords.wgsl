// A thread for each half-edge: moves its texture coordinates to where `link` moves its start.

#import mesh/reverse/opposite

@group(0) @binding(3) var<storage> texcoords: array<vec2f>;
@group(0) @binding(4) var<storage, read_write> new_texcoords: array<vec2f>;

@compute @workgroup_size(THREADS)
fn main(thread: Thread) {
    let edge = element(thread);
    if edge >= params.end {
        return;
    }
    new_texcoords[opposite_of(edge).next] = texcoords[edge];
}
