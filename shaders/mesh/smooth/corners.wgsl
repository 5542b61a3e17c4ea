// A thread for each half-edge: names three corners of its own quad, and the last of its
// successor's.

#import mesh/common/position

@group(0) @binding(1) var<storage> edge_points: array<u32>;
@group(0) @binding(2) var<storage> clockwise_edges: array<u32>;
@group(0) @binding(3) var<storage> edge_faces: array<u32>;
@group(0) @binding(4) var<storage> first_new_points: array<u32>;
@group(0) @binding(5) var<storage, read_write> new_edge_points: array<u32>;

@compute @workgroup_size(THREADS)
fn main(thread: Thread) {
    let edge = element(thread);
    if edge >= params.end {
        return;
    }
    let first = 4u * position_of(edge);
    new_edge_points[first] = edge_points[edge];
    new_edge_points[first + 1u] = first_new_points[edge];
    new_edge_points[first + 2u] = params.points + params.owners + edge_faces[edge];
    new_edge_points[4u * position_of(clockwise_edges[edge]) + 3u] = first_new_points[edge];
}
