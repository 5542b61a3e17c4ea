// Turns one side of a segment into vertices.

#import raster/common/vertex_writer
#import raster/common/pen
#import raster/common/view
#import raster/common/walk

// A gap between two sides narrower than this, in pixels, needs no join.
const SMOOTH_GAP = 0.02f;

// A segment in pixels, and how it will be cut up.
struct Plan {
    origin: vec2i,
    // As the path has it, from the origin, whichever way the walk goes.
    curve: Curve,
    is_reversed: bool,
    is_stroked: bool,
    // A stroked cubic that can show.
    is_bent: bool,
    steps: u32,
    pen: Pen,
    corner: Corner,
    has_corner: bool,
}

// Whether anything within `reach` pixels of the curve can lie in the box.
fn can_touch(origin: vec2i, curve: Curve, reach: f32, box: vec4i) -> bool {
    let second = curve.a + curve.b;
    let low = min(min(vec2f(), curve.a), min(second, second + curve.c)) - reach;
    let high = max(max(vec2f(), curve.a), max(second, second + curve.c)) + reach;
    let around = vec4f(box - origin.xyxy) / f32(PIXEL);
    return all(low <= around.zw) && all(high >= around.xy);
}

// A fill's line, or a segment that nothing shows of: its start is all that matters.
fn plan_point(origin: vec2i) -> Plan {
    var plan = Plan();
    plan.origin = origin;
    plan.steps = 1u;
    return plan;
}

// `view` leads from the segment's points to pixels, and `pen_view` from the draw's space.
fn plan_side(side: Side, draw: Draw, placement: Placement, origin: vec2i, view: mat2x2f, pen_view: mat2x2f) -> Plan {
    var plan = plan_point(origin);
    if !side.is_cubic && !side.is_stroked {
        return plan;
    }
    let curve = load_curve(side.point, side.is_cubic, view);
    if !side.is_stroked {
        if can_touch(origin, curve, 1.0, fixed_box(placement)) {
            plan.curve = curve;
            plan.steps = whole_steps(curve_steps(curve, TOLERANCE));
        }
        return plan;
    }

    let pen = make_pen(draw, pen_view, 1.0);
    plan.pen = pen;
    plan.is_stroked = true;
    plan.curve = curve;
    plan.is_reversed = side.is_reversed;
    if !can_touch(origin, curve, pen_reach(pen), fixed_box(placement)) {
        return plan;
    }
    plan.is_bent = side.is_cubic;
    if side.is_cubic {
        plan.steps = stroke_steps(pen, curve);
    }

    let before = pen_direction(pen, select(end_tangent(curve), -start_tangent(curve), side.is_reversed), vec2f(1.0, 0.0));
    if side.is_capped {
        let cap = style_field(pen, select(END_CAP_SHIFT, START_CAP_SHIFT, side.is_reversed));
        plan.corner = make_corner(pen, before, -before, cap);
        plan.has_corner = true;
        return plan;
    }
    let following = load_curve(side.next_point, side.next_is_cubic, view);
    let leaving = select(start_tangent(following), -end_tangent(following), side.is_reversed);
    let after = pen_direction(pen, leaving, vec2f(1.0, 0.0));
    if turns_away(before, after) {
        plan.corner = make_join(pen, before, after);
    } else {
        // Between long lines a short cut stays under both, and darkens the corner less.
        let shortest = min(length(pen.from_pixels * curve.a), length(pen.from_pixels * following.a));
        let are_lines = !side.is_cubic && !side.next_is_cubic;
        let is_covered = are_lines && dot(before, after) > 0.0 && shortest > -2.0 * cross2(before, after);
        plan.corner = make_corner(pen, before, after, select(PIVOT, BEVEL, is_covered));
    }
    plan.has_corner = distance(before, after) > min(SMOOTH_GAP / pen.radius, 0.1);
    return plan;
}

// Enough steps for the centre line, and for the turning that the control polygon allows.
fn stroke_steps(pen: Pen, curve: Curve) -> u32 {
    let first = pen_direction(pen, start_tangent(curve), vec2f(1.0, 0.0));
    let middle = pen_direction(pen, curve.b, first);
    let last = pen_direction(pen, end_tangent(curve), first);
    // A chord is shorter than its angle, and the turning is seldom even.
    let turning = 1.25 * (distance(first, middle) + distance(middle, last));
    let tolerance = max(TOLERANCE - pen.slack * pen.radius, 0.5 * TOLERANCE);
    return whole_steps(max(curve_steps(curve, tolerance), turning / pen_step_angle(pen)));
}

// How many vertices a plan needs beyond its head, detours aside.
fn planned_vertices(plan: Plan) -> u32 {
    return plan.steps - 1u + select(0u, 1u + plan.corner.vertices, plan.has_corner);
}

// Where a segment's vertices go.
struct Destination {
    head: u32,
    next_head: u32,
    allocation: u32,
    item: u32,
}

// The centre line's point after `step` steps, and a stroke's direction there.
struct StrokePoint {
    centre: vec2f,
    direction: vec2f,
}

// Both sides get the same bits. At a cusp rounding decides which is the outer one and draws the
// tip, and if each rounded for itself, both could leave it to the other.
fn stroke_point_at(plan: Plan, walked: u32) -> StrokePoint {
    let step = select(walked, plan.steps - walked, plan.is_reversed);
    let t = f32(step) / f32(plan.steps);
    var stroke_point = StrokePoint(curve_point(plan.curve, t), vec2f());
    if plan.is_stroked {
        let at_an_end = select(end_tangent(plan.curve), start_tangent(plan.curve), step == 0u);
        let tangent = select(curve_tangent(plan.curve, t), at_an_end, step == 0u || step == plan.steps);
        let direction = pen_direction(plan.pen, nonzero_or(tangent, at_an_end), vec2f(1.0, 0.0));
        stroke_point.direction = select(direction, -direction, plan.is_reversed);
    }
    return stroke_point;
}

fn side_point(plan: Plan, stroke_point: StrokePoint) -> vec2f {
    return stroke_point.centre + pen_offset(plan.pen, stroke_point.direction);
}

// Writes the vertices that begin steps `steps.x` up to `steps.y`, and after the last the corner.
fn write_outline(plan: Plan, steps: vec2u, destination: Destination) {
    // With no room it still goes through the steps, so that the detours are counted.
    let is_full = destination.allocation == NONE;
    // Step 0 begins at the head, and step `n` at this slot plus `n`.
    let slots = params.heads + destination.allocation - 1u;
    let first_slot = select(slots + steps.x, destination.head, steps.x == 0u || is_full);
    var here = StrokePoint();
    // One call finds every point, since a compiler may round each copy of it differently.
    for (var step = steps.x; step <= steps.y; step++) {
        let previous = here;
        here = stroke_point_at(plan, step);
        if step == steps.x {
            begin_vertices(first_slot, select(slots + step + 1u, NONE, is_full), destination.item, plan.origin, side_point(plan, here));
            continue;
        }
        if plan.is_bent {
            smooth_over(plan.pen, previous.centre, previous.direction, here.centre, here.direction);
        }
        if step < steps.y {
            add_vertex(side_point(plan, here));
        }
    }
    if steps.y < plan.steps {
        end_vertices(slots + steps.y);
        return;
    }
    if plan.has_corner {
        add_vertex(side_point(plan, here));
        for (var index = 0u; index < plan.corner.vertices; index++) {
            add_vertex(here.centre + corner_vertex(plan.pen, plan.corner, index));
        }
    }
    end_vertices(destination.next_head);
}

// One edge serves a step unless the curve turns sharply in it, or bends tighter than the pen so
// that the side runs backwards. Then the pen turns on the spot, goes straight, and turns again.
fn smooth_over(pen: Pen, start: vec2f, before: vec2f, end: vec2f, after: vec2f) {
    let along = pen_direction(pen, end - start, before);
    let swerve = max(distance(before, along), distance(along, after));
    let advance = dot(pen.from_pixels * (end - start), along) + cross2(along, after - before);
    if swerve <= 0.6 * pen_step_angle(pen) && advance >= 0.0 {
        return;
    }
    let resume = writer.free;
    for (var half = 0u; half < 2u; half++) {
        let is_first = half == 0u;
        turn_on_the_spot(pen, select(end, start, is_first), select(along, before, is_first), select(after, along, is_first));
    }
    writer.free = resume;
}

fn turn_on_the_spot(pen: Pen, centre: vec2f, before: vec2f, after: vec2f) {
    // An inner side would sweep its fan backwards and cancel other parts of the stroke, so it
    // goes to the far end by way of the centre, sweeps forwards, and returns the same way.
    let is_inner = !turns_away(before, after);
    let fan = make_corner(pen, select(before, after, is_inner), select(after, before, is_inner), ROUND);
    let count = fan.vertices + select(2u, 6u, is_inner);
    writer.free = after_heads(allocate(VERTICES, count, spare_vertices()));
    if is_inner {
        add_vertex(centre + pen_offset(pen, before));
        add_vertex(centre);
    }
    add_vertex(centre + pen_offset(pen, fan.before));
    for (var index = 0u; index < fan.vertices; index++) {
        add_vertex(centre + corner_vertex(pen, fan, index));
    }
    add_vertex(centre + pen_offset(pen, fan.after));
    if is_inner {
        add_vertex(centre);
        add_vertex(centre + pen_offset(pen, after));
    }
}
