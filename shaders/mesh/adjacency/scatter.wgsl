// A thread for each half-edge: puts it in its start's group, in the order that `count` met them.

#import mesh/common/params

@group(0) @binding(1) var<storage> edge_points: array<u32>;
@group(0) @binding(2) var<storage> first_edges: array<u32>;
@group(0) @binding(3) var<storage> ranks: array<u32>;
@group(0) @binding(4) var<storage, read_write> grouped: array<u32>;

@compute @workgroup_size(THREADS)
fn main(thread: Thread) {
    let edge = element(thread);
    if edge >= params.end {
        return;
    }
    grouped[first_edges[edge_points[edge]] + ranks[edge]] = edge;
}
