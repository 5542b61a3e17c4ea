// A team of threads for each segment: curves and strokes become vertices.

#include "raster/common/outline.h"

// Each product is rounded by itself, as on the twin.
INLINE int2 to_fixed(Params params, float2 point) {
    float4 view = params.view * (float)PIXEL;
    int2 across = displaced(params.shift, make_float2(view.x, view.y) * point.x);
    return displaced(across, make_float2(view.z, view.w) * point.y);
}

INLINE Curve load_curve(Params params, const GLOBAL float2 *points, Segment segment) {
    Curve curve = {transform(params.view, points[segment.point + 1u]), float2_of(0.0f), float2_of(0.0f)};
    if (segment.flags & CUBIC) {
        curve.b = transform(params.view, points[segment.point + 2u]);
        curve.c = transform(params.view, points[segment.point + 3u]);
    }
    return curve;
}

INLINE void plan_fill(Plan *plan, Curve curve, int2 origin, Box box) {
    if (can_touch(origin, curve, 1.0f, box)) {
        plan->curve = curve;
        plan->steps = whole_steps(curve_steps(curve, TOLERANCE));
    }
}

// Returns whether anything of it can show.
INLINE bool plan_side(Plan *plan, Curve curve, uint flags, int2 origin, Box box) {
    bool shows = can_touch(origin, curve, pen_reach(plan->pen), box);
    plan->flags = shows ? flags : STROKED;
    plan->start = flags & REVERSED ? curve.a + curve.b + curve.c : float2_of(0.0f);
    plan->curve = flags & REVERSED ? reverse_curve(curve) : curve;
    if (plan->flags & CUBIC) {
        plan->steps = stroke_steps(plan->pen, curve);
    }
    return shows;
}

KERNEL(THREADS)(Params params, GLOBAL uint *counters, const GLOBAL Segment *restrict segments,
                const GLOBAL float2 *restrict points, const GLOBAL Draw *restrict draws,
                const GLOBAL Placement *restrict placements, GLOBAL Vertex *restrict vertices, uint vertices_bytes) {
    SHARED HeapRoom room;
    Heap spares = {counters, VERTICES, vertices_bytes / (uint)sizeof(Vertex) - params.heads};
    uint last_member = params.segment_team - 1u, team_bits = popcount(last_member), member = thread_index() & last_member;
    FOR_EACH_BLOCK(block, params.segments << team_bits) {
        uint head = (block + thread_index()) >> team_bits;
        Segment segment = segments[min(head, params.segments - 1u)];
        Box box = box_of(placements[segment.item]);
        int2 origin = to_fixed(params, points[segment.point]);
        Plan plan = {float2_of(0.0f)};
        plan.steps = 1u;
        if (head < params.segments && box.extent.x != 0 && segment.flags & (CUBIC | STROKED)) {
            Curve curve = load_curve(params, points, segment);
            if (segment.flags & STROKED) {
                Segment next = segments[segment.next];
                plan.pen = make_pen(params.view, &draws[segment.item]);
                if (plan_side(&plan, curve, segment.flags, origin, box)) {
                    plan_corner(&plan, curve, load_curve(params, points, next), next.flags);
                }
            } else {
                plan_fill(&plan, curve, origin, box);
            }
        }
        // When the last member asks, the prefix sum gives the whole team the same answer.
        uint allocation = allocate_together(&room, spares, member == last_member ? planned_vertices(&plan) : 0u);
        uint first = (member * plan.steps + last_member) >> team_bits;
        uint end = ((member + 1u) * plan.steps + last_member) >> team_bits;
        if (head < params.segments && first < end && allocation != NONE) {
            Chain chain = {vertices, spares, params.heads, origin, segment.item};
            write_outline(&chain, &plan, first, end, head, params.heads + allocation - 1u, segment.next);
        }
    }
}
