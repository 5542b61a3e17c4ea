// A thread for each face, and one more: finds where it starts in traversal order, and marks the
// place before. The marks' prefix sum is the face at each place.

#import mesh/common/position

@group(0) @binding(1) var<storage> face_first_loops: array<u32>;
@group(0) @binding(2) var<storage> loop_first_edges: array<u32>;
@group(0) @binding(3) var<storage, read_write> face_starts: array<u32>;
@group(0) @binding(4) var<storage, read_write> face_marks: array<u32>;

@compute @workgroup_size(THREADS)
fn main(thread: Thread) {
    let face = element(thread);
    if face >= params.end {
        return;
    }
    var start = params.half_edges;
    if face < params.faces {
        start = position_of(loop_first_edges[face_first_loops[face]]);
    }
    face_starts[face] = start;
    if start > 0u {
        face_marks[start - 1u] = 1u;
    }
}
