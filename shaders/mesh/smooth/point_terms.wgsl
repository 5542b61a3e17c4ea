// A thread for each slot of the points' groups: finds one quad's term for the old point in its
// first corner. Around a point of valence n, the terms sum to n² times its Catmull-Clark move.

#import mesh/common/position

@group(0) @binding(1) var<storage> point_edges: array<u32>;
@group(0) @binding(2) var<storage> new_edge_points: array<vec4u>;
@group(0) @binding(3) var<storage> points: array<vec4f>;
@group(0) @binding(4) var<storage> new_points: array<vec4f>;
@group(0) @binding(5) var<storage, read_write> terms: array<vec4f>;
@group(0) @binding(6) var<storage, read_write> slot_points: array<u32>;

@compute @workgroup_size(THREADS)
fn main(thread: Thread) {
    let slot = element(thread);
    if slot >= params.end {
        return;
    }
    let quad = new_edge_points[position_of(point_edges[slot])];
    let old = points[quad.x];
    let edges = (new_points[quad.y] - old) + (new_points[quad.w] - old);
    terms[slot] = 2.0 * edges - (new_points[quad.z] - old);
    slot_points[slot] = quad.x;
}
