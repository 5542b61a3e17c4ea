// A thread for each head at each point of a series: `flatten` for shapes placed by device buffers.

#import raster/common/heads
#import raster/common/outline

@group(0) @binding(5) var<storage> placements: array<Placement>;

fn plan_head(run: Series, head: u32, destination: ptr<function, Destination>) -> Plan {
    let index = head_in_series(head, run) / run.shape_heads;
    (*destination).item = run.first_item + index;
    let placement = placements[(*destination).item];
    if placement.extent == 0u {
        return plan_point(vec2i());
    }
    let header = load_header(run.block);
    let draw = load_draw(header, run.draw);
    let side = side_of(header, run.first_segment, head_in_series(head, run) % run.shape_heads, (draw.style & STROKED) != 0u);
    (*destination).next_head = head + side.to_next;
    let sample = load_sample(run, index);
    let view = as_matrix(params.view) * point_matrix(run, index, sample.size);
    let start = view * load_point(side.point);
    let origin = vec2i(round(sample.position * f32(PIXEL))) + vec2i(round(start * f32(PIXEL)));
    return plan_side(side, draw, placement, origin, view, as_matrix(params.view));
}

@compute @workgroup_size(THREADS)
fn main(
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
) {
    let end = unless_failed(thread, params.heads, OVERFLOWS);
    for (var block = params.segments + first_block(group); block < end; block += stride(groups)) {
        let head = block + thread;
        let run = series_of_head(head);
        let is_ours = head < end && run.kind == SHAPES;
        var destination = Destination(head, head, NONE, 0u);
        var plan = plan_point(vec2i());
        if is_ours {
            plan = plan_head(run, head, &destination);
        }
        destination.allocation = allocate_together(thread, VERTICES, planned_vertices(plan), spare_vertices());
        if is_ours {
            write_outline(plan, vec2u(0u, plan.steps), destination);
        }
    }
}
