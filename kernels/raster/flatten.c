// A team of threads for each head of each instance: curves and strokes become vertices.

#include "raster/common/outline.h"

// Each product is rounded by itself, as on the CPU back end.
INLINE int2 to_fixed(Params params, float2 point) {
    float4 view = params.view * (float)PIXEL;
    int2 across = displaced(params.shift, make_float2(view.x, view.y) * point.x);
    return displaced(across, make_float2(view.z, view.w) * point.y);
}

// Finds what a head stands for, and notes its item and origin in `writer`. Returns the next head.
INLINE uint plan_head(Params params, Geometry geometry, const GLOBAL Placement *placements, uint head, Plan *plan,
                      VertexWriter *writer) {
    Instance instance = find_instance(params, geometry, INSTANCE_FIRST_HEAD, head);
    BlockHeader header = load_header(params, geometry, instance.block);
    const GLOBAL uint *shape_heads = &geometry[header.shape_heads + instance.first_shape];
    uint index = search(shape_heads, 1u, instance.shapes, head - instance.first_head);
    Shape shape = load_shape(geometry, header, instance.first_shape + index);
    writer->item = instance.first_item + shape.draw;
    Box box = box_of(placements[writer->item]);
    if (box.extent.x == 0) {
        return head;
    }

    Draw draw = load_draw(geometry, header, instance.first_draw + shape.draw);
    bool is_stroked = draw.style & STROKED;
    Side side = side_of(geometry, header, shape.first_segment, head - instance.first_head - shape_heads[index], is_stroked);
    float4 matrix = draw.style & TRANSFORMED ? draw.matrix : make_float4(1.0f, 0.0f, 0.0f, 1.0f);
    float2 start = transform(instance.matrix, transform(matrix, side.points[0]) + shape.offset) + instance.offset;
    writer->origin = to_fixed(params, start);
    float4 view = concatenate(params.view, instance.matrix);
    if (is_stroked) {
        plan->pen = make_pen(&draw, view);
        plan_stroke(plan, side, concatenate(view, matrix), writer->origin, box);
    } else if (side.is_cubic) {
        plan_fill(plan, load_curve(side.points, true, concatenate(view, matrix)), writer->origin, box);
    }
    return head + side.to_next;
}

KERNEL(THREADS)(Params params, GLOBAL uint *counters, const GLOBAL uint *restrict geometry_words,
                const GLOBAL Placement *restrict placements, GLOBAL Vertex *restrict vertices, uint vertices_bytes) {
    SHARED HeapStorage storage;
    Heap spares = {counters, VERTICES, vertices_bytes / (uint)sizeof(Vertex) - params.heads};
    uint last_member = params.segment_team - 1u, team_bits = popcount(last_member), member = thread_index() & last_member;
    FOR_EACH_BLOCK(block, params.segments << team_bits) {
        uint head = (block + thread_index()) >> team_bits, next_head = head;
        VertexWriter writer = {vertices, spares, params.heads};
        Plan plan = {1u};
        if (head < params.segments) {
            next_head = plan_head(params, geometry_words, placements, head, &plan, &writer);
        }
        // When the last member asks, the prefix sum gives the whole team the same answer.
        uint allocation = allocate_together(&storage, spares, member == last_member ? planned_vertices(&plan) : 0u);
        uint first = (member * plan.steps + last_member) >> team_bits;
        uint end = ((member + 1u) * plan.steps + last_member) >> team_bits;
        if (head < params.segments && first < end) {
            write_outline(&writer, &plan, first, end, head, allocation, next_head);
        }
    }
}
