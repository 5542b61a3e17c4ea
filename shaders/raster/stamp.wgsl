// A thread for each segment of each instance: `flatten` for shapes placed by device buffers.

#import raster/common/heads
#import raster/common/outline

@group(0) @binding(5) var<storage> placements: array<Placement>;
@group(0) @binding(6) var<storage> shapes: array<Segment>;

@compute @workgroup_size(THREADS)
fn main(
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
) {
    let end = unless_failed(thread, params.heads, VERTICES);
    for (var block = params.segments + first_block(group); block < end; block += stride(groups)) {
        let head = block + thread;
        let run = series_of_head(head);
        let is_ours = head < end && run.kind == SHAPES;
        var plan = plan_point(vec2i());
        var item = 0u;
        var next_head = 0u;
        if is_ours {
            let instance = head_in_series(head, run) / run.segments;
            let index = run.first_segment + head_in_series(head, run) % run.segments;
            let segment = shapes[index];
            item = run.first_item + instance;
            next_head = head + segment.next - index;
            let placement = placements[item];
            if placement.extent != 0u {
                let sample = load_sample(run, instance);
                let view = as_matrix(params.view) * instance_matrix(run, instance, sample.size);
                let start = view * points[segment.point];
                let origin = vec2i(round(sample.position * f32(PIXEL))) + vec2i(round(start * f32(PIXEL)));
                plan = plan_segment(segment, shapes[segment.next], placement, origin, view);
            }
        }
        let allocation = allocate_together(thread, VERTICES, planned_vertices(plan), spare_vertices());
        if is_ours {
            write_outline(plan, vec2u(0u, plan.steps), Links(head, next_head, allocation, item));
        }
    }
}
