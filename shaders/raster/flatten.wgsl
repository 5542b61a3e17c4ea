// A team of threads for each segment of the scene's own paths: curves and strokes become vertices.

#import raster/common/outline

@group(0) @binding(5) var<storage> placements: array<Placement>;
@group(0) @binding(6) var<storage> segments: array<Segment>;

@compute @workgroup_size(THREADS)
fn main(
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
) {
    let team = params.segment_team;
    let member = thread % team;
    for (var block = first_block(group); block < params.segments * team; block += stride(groups)) {
        let head = (block + thread) / team;
        var segment = Segment();
        var plan = plan_point(vec2i());
        if head < params.segments {
            segment = segments[head];
            let placement = placements[segment.item];
            if placement.extent != 0u {
                plan = plan_segment(segment, segments[segment.next], placement, to_fixed(points[segment.point]), as_matrix(params.view));
            }
        }
        // When the last member asks, the prefix sum gives the whole team the same answer.
        let count = select(0u, planned_vertices(plan), member == team - 1u);
        let allocation = allocate_together(thread, VERTICES, count, spare_vertices());
        let steps = (vec2u(member, member + 1u) * plan.steps + team - 1u) / team;
        if head < params.segments && steps.x < steps.y {
            write_outline(plan, steps, Links(head, segment.next, allocation, segment.item));
        }
    }
}
