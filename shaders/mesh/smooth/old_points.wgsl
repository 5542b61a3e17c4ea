// A thread for each old point: moves it. It stays if it is unused, if boundaries meet there, or if
// it is a corner and those are kept.

#import mesh/common/params

@group(0) @binding(1) var<storage> first_edges: array<u32>;
@group(0) @binding(2) var<storage> terms: array<vec4f>;
@group(0) @binding(3) var<storage> neighbour_counts: array<u32>;
@group(0) @binding(4) var<storage> boundary_neighbours: array<u32>;
@group(0) @binding(5) var<storage> points: array<vec4f>;
@group(0) @binding(6) var<storage, read_write> new_points: array<vec4f>;

@compute @workgroup_size(THREADS)
fn main(thread: Thread) {
    let point = element(thread);
    if point >= params.end {
        return;
    }
    let old = points[point];
    let valence = f32(first_edges[point + 1u] - first_edges[point]);
    var shift = vec4f();
    let is_kept = params.keeps_corners != 0u && valence == 1.0;
    if neighbour_counts[point] == 2u && !is_kept {
        shift = 0.125 * ((points[boundary_neighbours[2u * point]] - old) + (points[boundary_neighbours[2u * point + 1u]] - old));
    } else if neighbour_counts[point] == 0u && valence > 0.0 {
        shift = terms[first_edges[point]] / (valence * valence);
    }
    new_points[point] = vec4(old.xyz + shift.xyz, old.w);
}
