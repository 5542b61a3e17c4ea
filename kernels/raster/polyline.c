// A thread for each link of a polyline in a device buffer. A link is a closed contour of its own,
// with the wedge of the join at its end, so gaps and far points concern no other thread.
// With no stroke, it is a side of a polygon and leads on to the next.

#include "raster/common/clip.h"
#include "raster/common/pen.h"
#include "raster/common/series.h"
#include "raster/common/vertex_writer.h"

typedef struct {
    Clipped line;
    Pen pen;
    float2 direction;
    // The end has a cap, or a join on whichever side is the outer one.
    Corner start_cap, end_corner;
    bool turns_towards;
} Link;

INLINE float2 link_direction(Pen pen, Sample start, Sample end) {
    float2 chord = end.position - start.position;
    return pen_direction(pen, chord / fmax(fmax(fabs(chord.x), fabs(chord.y)), 1.0f), ANY_DIRECTION);
}

INLINE bool can_join(const Series *run, Sample start, Sample end) {
    return run->kind == POLYLINE && !is_zero(end.position - start.position);
}

INLINE Corner make_join(Pen pen, float2 before, float2 after) {
    uint shape = style_field(pen, JOIN_SHIFT);
    Corner corner = make_corner(pen, before, after, shape == SQUARE ? MITER : shape);
    return shape == SQUARE ? clip_miter(pen, corner) : corner;
}

// Left, top, right and bottom.
INLINE float4 in_pixels(Box box, float reach) {
    float2 low = convert_float2(box.origin * TILE) - reach, high = convert_float2((box.origin + box.extent) * TILE) + reach;
    return make_float4(low.x, low.y, high.x, high.y);
}

INLINE void plan_link(Link *link, Params params, const GLOBAL float *columns, const Series *run, Draw draw, uint index, Box box) {
    Sample start = load_sample(params, columns, run, index), end = load_sample(params, columns, run, index + 1u);
    if (box.extent.x == 0 || !start.is_valid || !end.is_valid || is_zero(end.position - start.position)) {
        return;
    }
    draw.matrix *= start.size;
    Pen pen = link->pen = make_pen(&draw, params.view);
    link->line = clip_line(start.position, end.position, in_pixels(box, pen_reach(pen)));
    if (!link->line.is_visible) {
        return;
    }

    // Where no join can be made, as at a repeated point, a round end stands in for one.
    float2 direction = link->direction = link_direction(pen, start, end);
    Sample previous = load_sample(params, columns, run, index - 1u), next = load_sample(params, columns, run, index + 2u);
    uint start_cap = !previous.is_valid ? style_field(pen, START_CAP_SHIFT) : can_join(run, previous, start) ? BEVEL : ROUND;
    link->start_cap = make_corner(pen, -direction, direction, start_cap);
    if (next.is_valid && can_join(run, end, next)) {
        float2 after = link_direction(pen, end, next);
        link->turns_towards = !turns_away(direction, after);
        link->end_corner = make_join(pen, link->turns_towards ? -after : direction, link->turns_towards ? -direction : after);
    } else {
        link->end_corner = make_corner(pen, direction, -direction, next.is_valid ? ROUND : style_field(pen, END_CAP_SHIFT));
    }
}

INLINE void write_link(VertexWriter *writer, uint head, const Link *link) {
    Pen pen = link->pen;
    float2 start = link->line.start, end = link->line.end, side = pen_offset(pen, link->direction);
    hold_vertex(writer, head, start + side);
    add_vertex(writer, end + side);
    if (link->turns_towards) {
        add_vertex(writer, end);
        add_vertex(writer, end + pen_offset(pen, link->end_corner.before));
    }
    for (uint index = 0u; index < link->end_corner.vertices; index++) {
        add_vertex(writer, end + corner_vertex(pen, link->end_corner, index));
    }
    if (!link->turns_towards) {
        add_vertex(writer, end + pen_offset(pen, link->end_corner.after));
        add_vertex(writer, end);
    }
    add_vertex(writer, end - side);
    add_vertex(writer, start - side);
    for (uint index = 0u; index < link->start_cap.vertices; index++) {
        add_vertex(writer, start + corner_vertex(pen, link->start_cap, index));
    }
}

// The vertices of a polygon's side beyond its head.
#define SIDE_VERTICES 5u

// Writes a way within `box` that adds as much to each winding there as the side does.
INLINE void write_side(VertexWriter *writer, uint head, Sample start, Sample end, float4 box) {
    float2 low = make_float2(box.x, box.y), high = make_float2(box.z, box.w);
    Clipped side = {start.position, end.position, true}, level = clip_y(side, box.y, box.w), inside = clip_x(level, box.x, box.z);
    float2 way[SIDE_VERTICES] = {level.start, inside.start, inside.end, level.end, side.end};
    hold_vertex(writer, head, clamp(side.start, low, high));
    UNROLL for (uint index = 0u; index < SIDE_VERTICES; index++) {
        add_vertex(writer, clamp(way[index], low, high));
    }
}

KERNEL(THREADS)(Params params, GLOBAL uint *counters, const GLOBAL uint *restrict geometry_words,
                const GLOBAL float *restrict columns, const GLOBAL Placement *restrict placements,
                GLOBAL Vertex *restrict vertices, uint vertices_bytes) {
    SHARED HeapStorage storage;
    Heap spares = {counters, VERTICES, vertices_bytes / (uint)sizeof(Vertex) - params.heads};
    FOR_EACH_BLOCK(block, params.heads - params.segments) {
        uint head = params.segments + block + thread_index();
        Series run = series_of_head(params, geometry_words, head);
        bool is_ours = head < params.heads && run.kind != SHAPES;
        uint index = head - params.segments - run.first_head, item = run.first_item + (run.kind == LINKS ? index : 0u);
        Link link = {{float2_of(0.0f)}};
        bool is_side = false;
        if (is_ours) {
            Draw draw = load_draw(geometry_words, load_header(params, geometry_words, run.block), run.draw);
            is_side = !(draw.style & STROKED) && placements[item].extent != 0u;
            if (!is_side) {
                plan_link(&link, params, columns, &run, draw, index, box_of(placements[item]));
            }
        }
        uint count = link.line.is_visible ? 5u + link.start_cap.vertices + link.end_corner.vertices : 0u;
        uint allocation = allocate_together(&storage, spares, is_side ? SIDE_VERTICES : count);
        if (is_ours) {
            VertexWriter writer = {vertices, spares, params.heads, make_int2(0, 0), item, head};
            writer.free_slot = allocation == NONE ? NONE : params.heads + allocation;
            if (is_side) {
                Sample start = load_sample(params, columns, &run, index), end = load_sample(params, columns, &run, index + 1u);
                write_side(&writer, head, start, end, in_pixels(box_of(placements[item]), 1.0f));
            } else if (link.line.is_visible) {
                write_link(&writer, head, &link);
            }
            end_vertices(&writer, !is_side ? head : index + 2u == run.points ? head - index : head + 1u);
        }
    }
}
