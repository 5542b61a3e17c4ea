// The walk around a shape. A fill has a head for each segment. A stroke is a walk along the left
// side of each segment, forwards and then backwards, so it has two heads for each: the odd one is
// on the way back.

#include "raster/common/curve.h"
#include "raster/common/geometry.h"

// One head's part of the walk.
typedef struct {
    // Its segment's start and legs, and those of the next head's segment.
    const GLOBAL float2 *points, *next_points;
    bool is_cubic, next_is_cubic, is_reversed;
    // Followed by a cap and not by a join.
    bool is_capped;
    // What to add to its head for the next one. It wraps to go back.
    uint to_next;
} Side;

// `head` counts from the shape's first.
INLINE Side side_of(Geometry geometry, BlockHeader header, uint first_segment, uint head, bool is_stroked) {
    const GLOBAL Segment *segments = ARRAY_AT(Segment, geometry, 2u, header.segments);
    const GLOBAL float2 *points = ARRAY_AT(float2, geometry, 2u, header.points);
    uint index = first_segment + (is_stroked ? head / 2u : head);
    Segment segment = segments[index];
    uint flags = segment.point_and_flags;
    bool is_reversed = is_stroked && head & 1u, is_at_end = flags & (is_reversed ? FIRST : LAST);
    bool is_capped = is_at_end && flags & OPEN;
    uint direction = is_reversed ? NONE : 1u, ahead = direction * (is_at_end ? 0u - segment.span : 1u);
    uint next = is_stroked && !is_capped ? segments[index + ahead].point_and_flags : flags;
    Side side = {
        &points[flags >> FLAG_BITS], &points[next >> FLAG_BITS], (flags & CUBIC) != 0u, (next & CUBIC) != 0u,
        is_reversed, is_capped, is_capped ? direction : is_stroked ? 2u * ahead : ahead,
    };
    return side;
}

INLINE Curve load_curve(const GLOBAL float2 *points, bool is_cubic, float4 to_pixels) {
    Curve curve = {transform(to_pixels, points[1]), float2_of(0.0f), float2_of(0.0f)};
    if (is_cubic) {
        curve.b = transform(to_pixels, points[2]);
        curve.c = transform(to_pixels, points[3]);
    }
    return curve;
}
