// A thread for each half-edge: finds its companion.

#import mesh/adjacency/find

@group(0) @binding(4) var<storage> edge_points: array<u32>;
@group(0) @binding(5) var<storage> ends: array<u32>;
@group(0) @binding(6) var<storage, read_write> companions: array<u32>;
@group(0) @binding(7) var<storage, read_write> boundaries: array<u32>;

@compute @workgroup_size(THREADS)
fn main(thread: Thread) {
    let edge = element(thread);
    if edge >= params.end {
        return;
    }
    let companion = find(ends[edge], edge_points[edge]);
    companions[edge] = select(companion, edge, companion == NONE);
    boundaries[edge] = u32(companion == NONE);
}
