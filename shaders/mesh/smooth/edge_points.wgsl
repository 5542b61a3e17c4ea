// A thread for each half-edge: a leader puts its edge's point at the mean of its ends and, unless
// it is on the boundary, of its two face points.

#import mesh/common/params

@group(0) @binding(1) var<storage> uses: array<u32>;
@group(0) @binding(2) var<storage> partners: array<u32>;
@group(0) @binding(3) var<storage> edge_points: array<u32>;
@group(0) @binding(4) var<storage> ends: array<u32>;
@group(0) @binding(5) var<storage> edge_faces: array<u32>;
@group(0) @binding(6) var<storage> first_new_points: array<u32>;
@group(0) @binding(7) var<storage> points: array<vec4f>;
@group(0) @binding(8) var<storage, read_write> new_points: array<vec4f>;

fn face_point(edge: u32) -> vec3f {
    return new_points[params.points + params.owners + edge_faces[edge]].xyz;
}

@compute @workgroup_size(THREADS)
fn main(thread: Thread) {
    let edge = element(thread);
    if edge >= params.end {
        return;
    }
    if uses[edge] == 0u {
        return;
    }
    var point = 0.5 * (points[edge_points[edge]].xyz + points[ends[edge]].xyz);
    if uses[edge] == 2u {
        point = 0.5 * point + 0.25 * (face_point(edge) + face_point(partners[edge]));
    }
    new_points[first_new_points[edge]] = vec4(point, 1.0);
}
