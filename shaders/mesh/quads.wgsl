// A thread for each face: makes it one loop of four consecutive half-edges.

#import mesh/common/params

@group(0) @binding(1) var<storage, read_write> new_face_first_loops: array<u32>;
@group(0) @binding(2) var<storage, read_write> new_face_loop_counts: array<u32>;
@group(0) @binding(3) var<storage, read_write> new_loop_first_edges: array<u32>;
@group(0) @binding(4) var<storage, read_write> new_clockwise_edges: array<vec4u>;

@compute @workgroup_size(THREADS)
fn main(thread: Thread) {
    let face = element(thread);
    if face >= params.end {
        return;
    }
    new_face_first_loops[face] = face;
    new_face_loop_counts[face] = 1u;
    new_loop_first_edges[face] = 4u * face;
    new_clockwise_edges[face] = 4u * face + vec4(1u, 2u, 3u, 0u);
}
