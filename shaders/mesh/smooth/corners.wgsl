// A thread for each half-edge: writes three corners of its own quad, and the last of its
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
    // No load moves ahead of a store, so they all come first, where they overlap.
    let first = 4u * position_of(edge);
    let next_first = 4u * position_of(clockwise_edges[edge]);
    let corners = vec3(edge_points[edge], first_new_points[edge], params.points + params.owners + edge_faces[edge]);
    new_edge_points[first] = corners.x;
    new_edge_points[first + 1u] = corners.y;
    new_edge_points[first + 2u] = corners.z;
    new_edge_points[next_first + 3u] = corners.y;
}
