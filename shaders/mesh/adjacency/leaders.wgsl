// A thread for each half-edge: finds its leader, the lowest half-edge between the same two points
// in either direction, which stands for the undirected edge.

#import mesh/adjacency/find

@group(0) @binding(4) var<storage> edge_points: array<u32>;
@group(0) @binding(5) var<storage> ends: array<u32>;
@group(0) @binding(6) var<storage, read_write> leaders: array<u32>;

@compute @workgroup_size(THREADS)
fn main(thread: Thread) {
    let edge = element(thread);
    if edge >= params.end {
        return;
    }
    let start = edge_points[edge];
    leaders[edge] = min(find(start, ends[edge]), find(ends[edge], start));
}
