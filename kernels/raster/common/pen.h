// The pen that draws a stroke, and its joins and caps. Directions are unit vectors in pen space,
// where the pen is the unit circle, so skewed and squashed strokes need no special case.

#include "raster/common/records.h"
#include "raster/common/curve.h"

// Not a join that callers choose: the inner side of a corner goes through its centre.
#define PIVOT 4u
#define ANY_DIRECTION make_float2(1.0f, 0.0f)

typedef struct {
    float4 to_pixels, from_pixels;
    // Its longer half axis, in pixels.
    float radius;
    // The part of the tolerance that the pen's arcs may use, relative to the radius.
    float slack;
    // The widest angle that one edge of its outline may span.
    float step_angle;
    float miter_limit;
    uint style;
} Pen;

// `view` leads from the draw's space to pixels.
INLINE Pen make_pen(const Draw *draw, float4 view) {
    float4 axes = draw->style & NON_SCALING ? draw->matrix : concatenate(view, draw->matrix);
    float determinant = axes.x * axes.w - axes.y * axes.z;
    // Mirroring leaves the ellipse as it is, and keeps every stroke wound the same way.
    if (determinant < 0.0f) {
        axes *= make_float4(-1.0f, -1.0f, 1.0f, 1.0f);
    }
    float2 sum = make_float2(axes.x + axes.w, axes.y - axes.z), difference = make_float2(axes.x - axes.w, axes.y + axes.z);
    float radius = 0.5f * (norm2(sum) + norm2(difference));
    float4 inverse = make_float4(axes.w, -axes.y, -axes.z, axes.x) * native_divide(1.0f, fmax(fabs(determinant), 1e-24f));
    // Hairlines keep their width within 3%, since their width is their darkness.
    float slack = clamp(native_divide(0.5f * TOLERANCE, radius), 1e-6f, 0.03f);
    Pen pen = {axes, inverse, radius, slack, root(8.0f * slack), draw->miter_limit, draw->style};
    return pen;
}

// The direction of a vector in pixels, or `fallback` if it has none.
INLINE float2 pen_direction(Pen pen, float2 vector, float2 fallback) {
    float2 in_pen_space = transform(pen.from_pixels, vector);
    float scale = fmax(fabs(in_pen_space.x), fabs(in_pen_space.y));
    // Near length one, its square can neither overflow nor vanish.
    float2 scaled = in_pen_space * native_divide(1.0f, scale);
    return scale < 1e-30f ? fallback : scaled * rsqrt(dot(scaled, scaled));
}

// From the centre line to the stroke's left side, in pixels.
INLINE float2 pen_offset(Pen pen, float2 direction) {
    return transform(pen.to_pixels, -perpendicular(direction));
}

// How far from the centre line the stroke can change a pixel.
INLINE float pen_reach(Pen pen) {
    return 1.0f + pen.radius * length(make_float2(pen.miter_limit, 1.0f));
}

INLINE uint style_field(Pen pen, uint shift) {
    return pen.style >> shift & 3u;
}

// Whether the left side is the outer one. Both sides of a full about-turn are.
INLINE bool turns_away(float2 before, float2 after) {
    return cross2(before, after) > (dot(before, after) < 0.0f ? -1e-5f : 0.0f);
}

// The left side's way from one direction to another.
typedef struct {
    float2 before, after;
    uint shape;
    // How many vertices lie between the two offset points.
    uint vertices;
    // The half turns between two vertices of an arc, or how far a square end runs on.
    float step;
} Corner;

INLINE Corner make_corner(Pen pen, float2 before, float2 after, uint shape) {
    Corner corner = {before, after, shape, shape == SQUARE ? 2u : shape == PIVOT ? 1u : 0u, 1.0f};
    if (shape == ROUND) {
        float angle = atan2(fabs(cross2(before, after)), dot(before, after));
        uint steps = whole_steps(native_divide(angle, pen.step_angle));
        corner.vertices = steps - 1u;
        corner.step = native_divide(angle, PI * (float)steps);
    } else if (shape == MITER) {
        corner.vertices = length(before + after) * pen.miter_limit >= 2.0f;
    }
    return corner;
}

// Cuts off at its limit a mitre that is longer.
INLINE Corner clip_miter(Pen pen, Corner miter) {
    float run_on = 2.0f * pen.miter_limit - norm2(miter.before + miter.after);
    Corner clipped = {miter.before, miter.after, SQUARE, 2u, native_divide(run_on, fmax(norm2(miter.before - miter.after), 1e-6f))};
    return miter.vertices == 0u ? clipped : miter;
}

// One of a corner's vertices, in pixels from its centre.
INLINE float2 corner_vertex(Pen pen, Corner corner, uint index) {
    float2 before = corner.before, after = corner.after, direction = float2_of(0.0f);
    if (corner.shape == ROUND) {
        float half_turns = (float)(index + 1u) * corner.step;
        direction = cospi(half_turns) * before + sinpi(half_turns) * perpendicular(before);
    } else if (corner.shape == MITER) {
        direction = (before + after) * native_divide(2.0f, dot(before + after, before + after));
    } else if (corner.shape == SQUARE) {
        direction = index == 0u ? before + corner.step * perpendicular(before) : after - corner.step * perpendicular(after);
    }
    return pen_offset(pen, direction);
}
