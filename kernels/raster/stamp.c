// A thread for each head at each point of a series: `flatten` for shapes placed by device buffers.

#include "raster/common/outline.h"
#include "raster/common/series.h"

// Finds what a series' head stands for, and notes its item and origin in `writer`. Returns what to
// add to the head for the next one.
INLINE uint plan_head(Params params, Geometry geometry, const GLOBAL float *columns, const GLOBAL Placement *placements,
                      const Series *run, uint head, Plan *plan, VertexWriter *writer) {
    uint index = head / run->shape_heads;
    writer->item = run->first_item + index;
    Box box = box_of(placements[writer->item]);
    if (box.extent.x == 0) {
        return 0u;
    }
    BlockHeader header = load_header(params, geometry, run->block);
    Draw draw = load_draw(geometry, header, run->draw);
    bool is_stroked = draw.style & STROKED;
    Side side = side_of(geometry, header, run->first_segment, head % run->shape_heads, is_stroked);
    Sample sample = load_sample(params, columns, run, index);
    float4 view = concatenate(params.view, point_matrix(columns, run, index, sample.size));
    int2 centre = displaced(make_int2(0, 0), sample.position * (float)PIXEL);
    writer->origin = displaced(centre, transform(view, side.points[0]) * (float)PIXEL);
    if (is_stroked) {
        plan->pen = make_pen(&draw, params.view);
        plan_stroke(plan, side, view, writer->origin, box);
    } else if (side.is_cubic) {
        plan_fill(plan, load_curve(side.points, true, view), writer->origin, box);
    }
    return side.to_next;
}

KERNEL(THREADS)(Params params, GLOBAL uint *counters, const GLOBAL uint *restrict geometry_words,
                const GLOBAL float *restrict columns, const GLOBAL Placement *restrict placements,
                GLOBAL Vertex *restrict vertices, uint vertices_bytes) {
    SHARED HeapStorage storage;
    Heap spares = {counters, VERTICES, vertices_bytes / (uint)sizeof(Vertex) - params.heads};
    FOR_EACH_BLOCK(block, params.heads - params.segments) {
        uint head = params.segments + block + thread_index(), next_head = head;
        Series run = series_of_head(params, geometry_words, head);
        bool is_ours = head < params.heads && run.kind == SHAPES;
        VertexWriter writer = {vertices, spares, params.heads};
        Plan plan = {1u};
        if (is_ours) {
            uint own_head = head - params.segments - run.first_head;
            next_head += plan_head(params, geometry_words, columns, placements, &run, own_head, &plan, &writer);
        }
        uint allocation = allocate_together(&storage, spares, planned_vertices(&plan));
        if (is_ours) {
            write_outline(&writer, &plan, 0u, plan.steps, head, allocation, next_head);
        }
    }
}
