// Turns one side of a segment into vertices.

#include "raster/common/vertex_writer.h"
#include "raster/common/pen.h"
#include "raster/common/walk.h"

// A gap between two sides narrower than this, in pixels, needs no join.
#define SMOOTH_GAP 0.02f

// A segment in pixels, and how it will be cut up. One that is all zeros but for a single step is
// a fill's line, or a segment that nothing shows of: its start is all that matters.
typedef struct {
    uint steps;
    // As the path has it, whichever way the walk goes.
    Curve curve;
    bool is_reversed;
    bool is_stroked;
    // A stroked cubic that can show.
    bool is_bent;
    Pen pen;
    Corner corner;
    bool has_corner;
} Plan;

// Whether anything within `reach` pixels of the curve can lie in the box.
INLINE bool can_touch(int2 origin, Curve curve, float reach, Box box) {
    float2 second = curve.a + curve.b, end = second + curve.c;
    float2 low = fmin(fmin(curve.a, 0.0f), fmin(second, end)) - reach;
    float2 high = fmax(fmax(curve.a, 0.0f), fmax(second, end)) + reach;
    float2 box_low = convert_float2(box.origin * SPAN - origin) / (float)PIXEL;
    float2 box_high = convert_float2((box.origin + box.extent) * SPAN - origin) / (float)PIXEL;
    return low.x <= box_high.x && low.y <= box_high.y && high.x >= box_low.x && high.y >= box_low.y;
}

// Enough steps for the centre line, and for the turning that the control polygon allows.
INLINE uint stroke_steps(Pen pen, Curve curve) {
    float2 first = pen_direction(pen, start_tangent(curve), ANY_DIRECTION);
    float2 middle = pen_direction(pen, curve.b, first), last = pen_direction(pen, end_tangent(curve), first);
    // A chord is shorter than its angle, and the turning is seldom even.
    float turning = 1.25f * (norm2(first - middle) + norm2(middle - last));
    float tolerance = fmax(TOLERANCE - pen.slack * pen.radius, 0.5f * TOLERANCE);
    return whole_steps(fmax(curve_steps(curve, tolerance), native_divide(turning, pen.step_angle)));
}

// Plans the cap that ends a stroke's side, or the join to the `following` curve.
INLINE void plan_corner(Plan *plan, Curve curve, Side side, Curve following) {
    Pen pen = plan->pen;
    bool is_reversed = side.is_reversed, is_capped = side.is_capped, is_clipped = false;
    float2 before = pen_direction(pen, is_reversed ? -start_tangent(curve) : end_tangent(curve), ANY_DIRECTION);
    float2 leaving = is_reversed ? -end_tangent(following) : start_tangent(following);
    float2 after = is_capped ? -before : pen_direction(pen, leaving, ANY_DIRECTION);
    uint shape;
    if (is_capped) {
        shape = style_field(pen, is_reversed ? START_CAP_SHIFT : END_CAP_SHIFT);
    } else if (turns_away(before, after)) {
        is_clipped = style_field(pen, JOIN_SHIFT) == SQUARE;
        shape = is_clipped ? MITER : style_field(pen, JOIN_SHIFT);
    } else {
        // Between long lines a short cut stays under both, and darkens the corner less.
        float shortest = fmin(length(transform(pen.from_pixels, curve.a)), length(transform(pen.from_pixels, following.a)));
        bool are_lines = !side.is_cubic && !side.next_is_cubic;
        shape = are_lines && dot(before, after) > 0.0f && shortest > -2.0f * cross2(before, after) ? BEVEL : PIVOT;
    }
    plan->corner = make_corner(pen, before, after, shape);
    if (is_clipped) {
        plan->corner = clip_miter(pen, plan->corner);
    }
    plan->has_corner = norm2(before - after) > fmin(native_divide(SMOOTH_GAP, pen.radius), 0.1f);
}

INLINE void plan_fill(Plan *plan, Curve curve, int2 origin, Box box) {
    if (can_touch(origin, curve, 1.0f, box)) {
        plan->curve = curve;
        plan->steps = whole_steps(curve_steps(curve, TOLERANCE));
    }
}

// `view` leads from the segment's points to pixels.
INLINE void plan_stroke(Plan *plan, Side side, float4 view, int2 origin, Box box) {
    Curve curve = load_curve(side.points, side.is_cubic, view);
    plan->is_stroked = true;
    plan->curve = curve;
    plan->is_reversed = side.is_reversed;
    if (can_touch(origin, curve, pen_reach(plan->pen), box)) {
        plan->is_bent = side.is_cubic;
        plan->steps = side.is_cubic ? stroke_steps(plan->pen, curve) : 1u;
        plan_corner(plan, curve, side, load_curve(side.next_points, side.next_is_cubic, view));
    }
}

// How many vertices a plan needs beyond its head, detours aside.
INLINE uint planned_vertices(const Plan *plan) {
    return plan->steps - 1u + (plan->has_corner ? 1u + plan->corner.vertices : 0u);
}

// The centre line's point after some steps, and a stroke's direction there.
typedef struct {
    float2 centre, direction;
} StrokePoint;

// Both sides get the same bits, so that they agree which of them draws the tip of a cusp.
INLINE StrokePoint stroke_point_at(const Plan *plan, uint walked) {
    uint step = plan->is_reversed ? plan->steps - walked : walked;
    float t = step == plan->steps ? 1.0f : native_divide((float)step, (float)plan->steps);
    StrokePoint stroke_point = {curve_point(plan->curve, t), float2_of(0.0f)};
    if (plan->is_stroked) {
        float2 at_an_end = step == 0u ? start_tangent(plan->curve) : end_tangent(plan->curve);
        float2 tangent = step == 0u || step == plan->steps ? at_an_end : nonzero_or(curve_tangent(plan->curve, t), at_an_end);
        float2 direction = pen_direction(plan->pen, tangent, ANY_DIRECTION);
        stroke_point.direction = plan->is_reversed ? -direction : direction;
    }
    return stroke_point;
}

INLINE float2 side_point(Pen pen, StrokePoint stroke_point) {
    return stroke_point.centre + pen_offset(pen, stroke_point.direction);
}

// The vertices from a corner's first offset point up to its second.
INLINE void write_corner(VertexWriter *writer, Pen pen, float2 centre, Corner corner) {
    add_vertex(writer, centre + pen_offset(pen, corner.before));
    for (uint index = 0u; index < corner.vertices; index++) {
        add_vertex(writer, centre + corner_vertex(pen, corner, index));
    }
}

INLINE void turn_on_the_spot(VertexWriter *writer, Pen pen, float2 centre, float2 before, float2 after) {
    // An inner side would sweep its fan backwards and cancel other parts of the stroke, so it
    // goes to the far end by way of the centre, sweeps forwards, and returns the same way.
    bool is_inner = !turns_away(before, after);
    Corner fan = make_corner(pen, is_inner ? after : before, is_inner ? before : after, ROUND);
    begin_detour(writer, fan.vertices + (is_inner ? 6u : 2u));
    if (is_inner) {
        add_vertex(writer, centre + pen_offset(pen, before));
        add_vertex(writer, centre);
    }
    write_corner(writer, pen, centre, fan);
    add_vertex(writer, centre + pen_offset(pen, fan.after));
    if (is_inner) {
        add_vertex(writer, centre);
        add_vertex(writer, centre + pen_offset(pen, after));
    }
}

// One edge serves a step unless the curve turns sharply in it, or bends tighter than the pen so
// that the side runs backwards. Then the pen turns on the spot, goes straight, and turns again.
INLINE void smooth_over(VertexWriter *writer, Pen pen, StrokePoint start, StrokePoint end) {
    float2 chord = end.centre - start.centre, along = pen_direction(pen, chord, start.direction);
    float swerve = fmax(norm2(start.direction - along), norm2(along - end.direction));
    float advance = dot(transform(pen.from_pixels, chord), along) + cross2(along, end.direction - start.direction);
    if (swerve <= 0.6f * pen.step_angle && advance >= 0.0f) {
        return;
    }
    uint resume = writer->free_slot;
    turn_on_the_spot(writer, pen, start.centre, start.direction, along);
    turn_on_the_spot(writer, pen, end.centre, along, end.direction);
    writer->free_slot = resume;
}

// Writes the vertices that begin steps `first` up to `end`, and after the last step the corner.
// Step 0 begins at `head`, and the later ones in the `allocation`. With none it still goes through
// the steps, so that the detours are counted.
INLINE void write_outline(VertexWriter *writer, const Plan *plan, uint first, uint end, uint head, uint allocation, uint next_head) {
    uint slots = writer->heads + allocation - 1u;
    StrokePoint here = stroke_point_at(plan, first);
    hold_vertex(writer, first == 0u || allocation == NONE ? head : slots + first, side_point(plan->pen, here));
    writer->free_slot = allocation == NONE ? NONE : slots + first + 1u;
    for (uint step = first + 1u; step <= end; step++) {
        StrokePoint previous = here;
        here = stroke_point_at(plan, step);
        if (plan->is_bent) {
            smooth_over(writer, plan->pen, previous, here);
        }
        if (step < end) {
            add_vertex(writer, side_point(plan->pen, here));
        }
    }
    if (end == plan->steps && plan->has_corner) {
        write_corner(writer, plan->pen, here.centre, plan->corner);
    }
    end_vertices(writer, end == plan->steps ? next_head : slots + end);
}
