// A thread for each new half-edge: gives it its start and its successor.

#import mesh/subdivide/piece

@group(0) @binding(2) var<storage> edge_map: array<u32>;
@group(0) @binding(3) var<storage> first_new_points: array<u32>;
@group(0) @binding(4) var<storage> owners: array<u32>;
@group(0) @binding(5) var<storage> edge_points: array<u32>;
@group(0) @binding(6) var<storage> clockwise_edges: array<u32>;
@group(0) @binding(7) var<storage, read_write> new_edge_points: array<u32>;
@group(0) @binding(8) var<storage, read_write> new_clockwise_edges: array<u32>;

@compute @workgroup_size(THREADS)
fn main(thread: Thread) {
    let index = element(thread);
    if index >= params.end {
        return;
    }
    let piece = piece_at(index);
    let edge = edge_map[piece.source] + piece.step;
    let next = clockwise_edges[piece.source];
    let successor = select(edge + 1u, edge_map[next], piece.is_last);
    let first = first_new_points[piece.source];
    var start = select(first, edge_points[piece.source], piece.step == 0u);
    // A lone new point is the same from either end.
    if piece.step > 0u && params.inserts > 1u {
        let owner = owners[(first - params.points) / params.inserts];
        let ascends = owner == piece.source || edge_points[owner] != edge_points[next];
        start += select(params.inserts - piece.step, piece.step - 1u, ascends);
    }
    new_clockwise_edges[edge] = successor;
    new_edge_points[edge] = start;
}
