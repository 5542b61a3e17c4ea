// A thread for each new half-edge: gives its corner texture coordinates.

#import mesh/subdivide/piece

@group(0) @binding(2) var<storage> edge_map: array<u32>;
@group(0) @binding(3) var<storage> clockwise_edges: array<u32>;
@group(0) @binding(4) var<storage> texcoords: array<vec2f>;
@group(0) @binding(5) var<storage, read_write> new_texcoords: array<vec2f>;

@compute @workgroup_size(THREADS)
fn main(thread: Thread) {
    let index = element(thread);
    if index >= params.end {
        return;
    }
    let piece = piece_at(index);
    let along = f32(piece.step) / f32(params.inserts + 1u);
    let start = texcoords[piece.source];
    let end = texcoords[clockwise_edges[piece.source]];
    new_texcoords[edge_map[piece.source] + piece.step] = start + along * (end - start);
}
