// The walk around a shape. A fill has a head for each segment. A stroke is a walk along the left
// side of each segment, forwards and then backwards, so it has two heads for each: the odd one is
// on the way back.

#import raster/common/curve
#import raster/common/geometry

@group(0) @binding(12) var<storage> geometry_pairs: array<vec2u>;

// One head's part of the walk.
struct Side {
    // The pair that holds its segment's start, and that of the next head's segment.
    point: u32,
    next_point: u32,
    is_cubic: bool,
    next_is_cubic: bool,
    is_stroked: bool,
    is_reversed: bool,
    // Followed by a cap and not by a join.
    is_capped: bool,
    // What to add to its head for the next one. It wraps to go back.
    to_next: u32,
}

fn load_segment(header: BlockHeader, index: u32) -> Segment {
    let pair = geometry_pairs[header.segments + index];
    return Segment(pair.x, pair.y);
}

fn load_point(pair: u32) -> vec2f {
    return bitcast<vec2f>(geometry_pairs[pair]);
}

// `head` counts from the shape's first.
fn side_of(header: BlockHeader, first_segment: u32, head: u32, is_stroked: bool) -> Side {
    let index = first_segment + (head >> u32(is_stroked));
    let segment = load_segment(header, index);
    let flags = segment.point_and_flags;
    let is_reversed = is_stroked && (head & 1u) != 0u;
    let is_at_end = (flags & select(LAST, FIRST, is_reversed)) != 0u;
    let is_capped = is_at_end && (flags & OPEN) != 0u;
    let direction = select(1u, NONE, is_reversed);
    let ahead = direction * select(1u, 0u - segment.span, is_at_end);

    var next = flags;
    if is_stroked && !is_capped {
        next = load_segment(header, index + ahead).point_and_flags;
    }
    return Side(
        header.points + (flags >> FLAG_BITS), header.points + (next >> FLAG_BITS),
        (flags & CUBIC) != 0u, (next & CUBIC) != 0u, is_stroked, is_reversed, is_capped,
        select(ahead << u32(is_stroked), direction, is_capped),
    );
}

fn load_curve(point: u32, is_cubic: bool, to_pixels: mat2x2f) -> Curve {
    var curve = Curve(to_pixels * load_point(point + 1u), vec2f(), vec2f());
    if is_cubic {
        curve.b = to_pixels * load_point(point + 2u);
        curve.c = to_pixels * load_point(point + 3u);
    }
    return curve;
}
