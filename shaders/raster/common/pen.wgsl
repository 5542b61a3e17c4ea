// The pen that draws a stroke, and its joins and caps. Directions are unit vectors in pen space,
// where the pen is the unit circle, so skewed and squashed strokes need no special case.

#import raster/common/curve

// Not a join that callers choose: the inner side of a corner goes through its centre.
const PIVOT = 4u;

struct Pen {
    to_pixels: mat2x2f,
    from_pixels: mat2x2f,
    // Its longer half axis, in pixels.
    radius: f32,
    // The part of the tolerance that the pen's arcs may use, relative to the radius.
    slack: f32,
    miter_limit: f32,
    style: u32,
}

// `view` leads from the draw's space to pixels.
fn make_pen(draw: Draw, view: mat2x2f, scale: f32) -> Pen {
    var axes = as_matrix(draw.matrix * scale);
    if (draw.style & NON_SCALING) == 0u {
        axes = view * axes;
    }
    // Mirroring leaves the ellipse as it is, and keeps every stroke wound the same way.
    axes[0] *= select(1.0, -1.0, determinant(axes) < 0.0);
    let sum = vec2f(axes[0].x + axes[1].y, axes[0].y - axes[1].x);
    let difference = vec2f(axes[0].x - axes[1].y, axes[0].y + axes[1].x);
    let radius = 0.5 * (length(sum) + length(difference));
    let adjugate = mat2x2f(axes[1].y, -axes[0].y, -axes[1].x, axes[0].x);
    // Hairlines keep their width within 3%, since their width is their darkness.
    let slack = clamp(0.5 * TOLERANCE / radius, 1e-6, 0.03);
    return Pen(axes, adjugate * (1.0 / max(determinant(axes), 1e-24)), radius, slack, draw.miter_limit, draw.style);
}

// The direction of a vector in pixels, or `fallback` if it has none.
fn pen_direction(pen: Pen, vector: vec2f, fallback: vec2f) -> vec2f {
    let in_pen_space = pen.from_pixels * vector;
    let scale = max(abs(in_pen_space.x), abs(in_pen_space.y));
    if scale < 1e-30 {
        return fallback;
    }
    return normalize(in_pen_space / scale);
}

// From the centre line to the stroke's left side, in pixels.
fn pen_offset(pen: Pen, direction: vec2f) -> vec2f {
    return pen.to_pixels * vec2f(direction.y, -direction.x);
}

// How far from the centre line the stroke can change a pixel.
fn pen_reach(pen: Pen) -> f32 {
    return 1.0 + pen.radius * length(vec2f(pen.miter_limit, 1.0));
}

// The widest angle that one edge of the pen's outline may span.
fn pen_step_angle(pen: Pen) -> f32 {
    return sqrt(8.0 * pen.slack);
}

fn style_field(pen: Pen, shift: u32) -> u32 {
    return (pen.style >> shift) & 3u;
}

fn cross2(a: vec2f, b: vec2f) -> f32 {
    return a.x * b.y - a.y * b.x;
}

// Whether the left side is the outer one. Both sides of a full about-turn are.
fn turns_away(before: vec2f, after: vec2f) -> bool {
    return cross2(before, after) > select(0.0, -1e-5, dot(before, after) < 0.0);
}

// The left side's way from one direction to another.
struct Corner {
    before: vec2f,
    after: vec2f,
    shape: u32,
    // How many vertices lie between the two offset points.
    vertices: u32,
    // The angle between two vertices of an arc, or how far a square end runs on.
    step: f32,
}

fn make_corner(pen: Pen, before: vec2f, after: vec2f, shape: u32) -> Corner {
    var corner = Corner(before, after, shape, 0u, 0.0);
    switch shape {
        case ROUND: {
            let angle = atan2(abs(cross2(before, after)), dot(before, after));
            let steps = whole_steps(angle / pen_step_angle(pen));
            corner.vertices = steps - 1u;
            corner.step = angle / f32(steps);
        }
        case MITER: { corner.vertices = u32(length(before + after) * pen.miter_limit >= 2.0); }
        case SQUARE: {
            corner.vertices = 2u;
            corner.step = 1.0;
        }
        case PIVOT: { corner.vertices = 1u; }
        default: {}
    }
    return corner;
}

// The outer side of a join. A square join is a mitre that is cut off at its limit.
fn make_join(pen: Pen, before: vec2f, after: vec2f) -> Corner {
    let shape = style_field(pen, JOIN_SHIFT);
    var corner = make_corner(pen, before, after, select(shape, MITER, shape == SQUARE));
    if shape == SQUARE && corner.vertices == 0u {
        let run_on = (2.0 * pen.miter_limit - length(before + after)) / max(distance(before, after), 1e-6);
        corner = Corner(before, after, SQUARE, 2u, run_on);
    }
    return corner;
}

// One of a corner's vertices, in pixels from its centre.
fn corner_vertex(pen: Pen, corner: Corner, index: u32) -> vec2f {
    let before = corner.before;
    let across = vec2f(-before.y, before.x);
    var direction = vec2f();
    switch corner.shape {
        case ROUND: {
            let angle = f32(index + 1u) * corner.step;
            direction = cos(angle) * before + sin(angle) * across;
        }
        case MITER: {
            let sum = before + corner.after;
            direction = sum * (2.0 / dot(sum, sum));
        }
        case SQUARE: {
            let after = corner.after;
            direction = select(after - corner.step * vec2f(-after.y, after.x), before + corner.step * across, index == 0u);
        }
        default: {}
    }
    return pen_offset(pen, direction);
}
