// A thread for each point of the result: copies an old one, or places a new one along its owner.

#import mesh/common/params

@group(0) @binding(1) var<storage> owners: array<u32>;
@group(0) @binding(2) var<storage> edge_points: array<u32>;
@group(0) @binding(3) var<storage> ends: array<u32>;
@group(0) @binding(4) var<storage> points: array<vec4f>;
@group(0) @binding(5) var<storage, read_write> new_points: array<vec4f>;

@compute @workgroup_size(THREADS)
fn main(thread: Thread) {
    let point = element(thread);
    if point >= params.end {
        return;
    }
    if point < params.points {
        new_points[point] = points[point];
        return;
    }
    let index = point - params.points;
    let owner = owners[index / params.inserts];
    let along = f32(index % params.inserts + 1u) / f32(params.inserts + 1u);
    let start = points[edge_points[owner]].xyz;
    let end = points[ends[owner]].xyz;
    new_points[point] = vec4(start + along * (end - start), 1.0);
}
