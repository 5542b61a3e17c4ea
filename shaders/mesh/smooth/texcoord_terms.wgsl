// A thread for each half-edge: lays out its texture coordinates in traversal order, to be summed by
// face.

#import mesh/common/position

@group(0) @binding(1) var<storage> texcoords: array<vec2f>;
@group(0) @binding(2) var<storage, read_write> terms: array<vec4f>;

@compute @workgroup_size(THREADS)
fn main(thread: Thread) {
    let edge = element(thread);
    if edge >= params.end {
        return;
    }
    terms[position_of(edge)] = vec4(texcoords[edge], 0.0, 0.0);
}
