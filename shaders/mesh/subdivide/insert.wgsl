// A thread for each new point: places it along its owner.

#import mesh/common/params

@group(0) @binding(1) var<storage> owners: array<u32>;
@group(0) @binding(2) var<storage> edge_points: array<u32>;
@group(0) @binding(3) var<storage> ends: array<u32>;
@group(0) @binding(4) var<storage> points: array<vec4f>;
@group(0) @binding(5) var<storage, read_write> new_points: array<vec4f>;

@compute @workgroup_size(THREADS)
fn main(thread: Thread) {
    let index = element(thread);
    if index >= params.end {
        return;
    }
    let owner = owners[index / params.inserts];
    let along = f32(index % params.inserts + 1u) / f32(params.inserts + 1u);
    let start = points[edge_points[owner]].xyz;
    let end = points[ends[owner]].xyz;
    new_points[params.points + index] = vec4(start + along * (end - start), 1.0);
}
