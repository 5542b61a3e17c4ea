// A thread for each half-edge: gives texture coordinates to the corners that `corners` writes.

#import mesh/common/position

@group(0) @binding(1) var<storage> clockwise_edges: array<u32>;
@group(0) @binding(2) var<storage> edge_faces: array<u32>;
@group(0) @binding(3) var<storage> face_starts: array<u32>;
@group(0) @binding(4) var<storage> terms: array<vec4f>;
@group(0) @binding(5) var<storage> texcoords: array<vec2f>;
@group(0) @binding(6) var<storage, read_write> new_texcoords: array<vec2f>;

@compute @workgroup_size(THREADS)
fn main(thread: Thread) {
    let edge = element(thread);
    if edge >= params.end {
        return;
    }
    let first = 4u * position_of(edge);
    let next = clockwise_edges[edge];
    let middle = 0.5 * (texcoords[edge] + texcoords[next]);
    let face = edge_faces[edge];
    let start = face_starts[face];
    new_texcoords[first] = texcoords[edge];
    new_texcoords[first + 1u] = middle;
    new_texcoords[first + 2u] = terms[start].xy / f32(face_starts[face + 1u] - start);
    new_texcoords[4u * position_of(next) + 3u] = middle;
}
