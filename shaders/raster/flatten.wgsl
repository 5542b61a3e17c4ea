// A team of threads for each head of each instance: curves and strokes become vertices.

#import raster/common/outline

@group(0) @binding(5) var<storage> placements: array<Placement>;

// Finds what a head stands for, and notes its item and its successor in `destination`.
fn plan_head(head: u32, destination: ptr<function, Destination>) -> Plan {
    let instance = find_instance(INSTANCE_FIRST_HEAD, head);
    let header = load_header(instance.block);
    let shape_heads = header.shape_heads + instance.first_shape;
    let index = search(shape_heads, 1u, instance.shapes, head - instance.first_head);
    let shape = load_shape(header, instance.first_shape + index);
    (*destination).item = instance.first_item + shape.draw;
    let placement = placements[(*destination).item];
    if placement.extent == 0u {
        return plan_point(vec2i());
    }

    let draw = load_draw(header, instance.first_draw + shape.draw);
    let in_shape = head - instance.first_head - geometry_words[shape_heads + index];
    let side = side_of(header, shape.first_segment, in_shape, (draw.style & STROKED) != 0u);
    (*destination).next_head = head + side.to_next;
    let matrix = select(vec4f(1.0, 0.0, 0.0, 1.0), draw.matrix, (draw.style & TRANSFORMED) != 0u);
    let start = apply(instance.matrix, instance.offset, apply(matrix, shape.offset, load_point(side.point)));
    let view = as_matrix(params.view) * as_matrix(instance.matrix);
    return plan_side(side, draw, placement, to_fixed(start), view * as_matrix(matrix), view);
}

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
        var destination = Destination(head, head, NONE, 0u);
        var plan = plan_point(vec2i());
        if head < params.segments {
            plan = plan_head(head, &destination);
        }
        // When the last member asks, the prefix sum gives the whole team the same answer.
        let count = select(0u, planned_vertices(plan), member == team - 1u);
        destination.allocation = allocate_together(thread, VERTICES, count, spare_vertices());
        let steps = (vec2u(member, member + 1u) * plan.steps + team - 1u) / team;
        if head < params.segments && steps.x < steps.y {
            write_outline(plan, steps, destination);
        }
    }
}
