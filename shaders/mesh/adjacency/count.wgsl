// A thread for each half-edge: counts it at its start, and notes its end.

#import mesh/common/params

@group(0) @binding(1) var<storage> edge_points: array<u32>;
@group(0) @binding(2) var<storage> clockwise_edges: array<u32>;
@group(0) @binding(3) var<storage, read_write> valences: array<atomic<u32>>;
@group(0) @binding(4) var<storage, read_write> ranks: array<u32>;
@group(0) @binding(5) var<storage, read_write> ends: array<u32>;

@compute @workgroup_size(THREADS)
fn main(thread: Thread) {
    let edge = element(thread);
    if edge >= params.end {
        return;
    }
    // No load moves ahead of a store, so they all come first, where they overlap.
    let start = edge_points[edge];
    let end = edge_points[clockwise_edges[edge]];
    ranks[edge] = atomicAdd(&valences[start], 1u);
    ends[edge] = end;
}
