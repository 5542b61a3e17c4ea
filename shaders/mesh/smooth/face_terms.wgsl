// A thread for each half-edge: lays out its start in traversal order, to be summed by face.

#import mesh/common/position

@group(0) @binding(1) var<storage> edge_points: array<u32>;
@group(0) @binding(2) var<storage> points: array<vec4f>;
@group(0) @binding(3) var<storage, read_write> terms: array<vec4f>;

@compute @workgroup_size(THREADS)
fn main(thread: Thread) {
    let edge = element(thread);
    if edge >= params.end {
        return;
    }
    terms[position_of(edge)] = points[edge_points[edge]];
}
