// A thread for each half-edge: gives its selection to its opposite, and its start to the next.

#import mesh/reverse/opposite

@group(0) @binding(3) var<storage> edge_points: array<u32>;
@group(0) @binding(4) var<storage> edge_selection: array<u32>;
@group(0) @binding(5) var<storage, read_write> new_edge_points: array<u32>;
@group(0) @binding(6) var<storage, read_write> new_clockwise_edges: array<u32>;
@group(0) @binding(7) var<storage, read_write> new_edge_selection: array<u32>;

@compute @workgroup_size(THREADS)
fn main(thread: Thread) {
    let edge = element(thread);
    if edge >= params.end {
        return;
    }
    let opposite = opposite_of(edge);
    new_edge_points[opposite.next] = edge_points[edge];
    new_clockwise_edges[opposite.edge] = opposite.next;
    new_edge_selection[opposite.edge] = edge_selection[edge];
}
