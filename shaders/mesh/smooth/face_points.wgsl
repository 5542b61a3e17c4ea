// A thread for each face: puts a point at the mean of its corners.

#import mesh/common/params

@group(0) @binding(1) var<storage> face_starts: array<u32>;
@group(0) @binding(2) var<storage> terms: array<vec4f>;
@group(0) @binding(3) var<storage, read_write> new_points: array<vec4f>;

@compute @workgroup_size(THREADS)
fn main(thread: Thread) {
    let face = element(thread);
    if face >= params.end {
        return;
    }
    let start = face_starts[face];
    let mean = terms[start].xyz / f32(face_starts[face + 1u] - start);
    new_points[params.points + params.owners + face] = vec4(mean, 1.0);
}
