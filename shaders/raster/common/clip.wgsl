// Cutting a line down to a box, however far its ends lie.

struct Clipped {
    start: vec2f,
    end: vec2f,
    is_visible: bool,
}

// Slides `end` along the line until it lies in the box on one axis. Measuring from the nearer
// end keeps the precision that a far one would lose.
fn pull_in(end: vec2f, other: vec2f, axis: u32, box: vec4f) -> vec2f {
    let limit = clamp(end[axis], box[axis], box[axis + 2u]);
    if limit == end[axis] {
        return end;
    }
    let near = select(other, end, abs(end[axis] - limit) < abs(other[axis] - limit));
    let pulled = near + (other - end) * ((limit - near[axis]) / (other[axis] - end[axis]));
    return select(pulled, vec2f(limit), vec2u(0u, 1u) == vec2u(axis));
}

// A line that lies outside stays as it is.
fn clip_axis(line: Clipped, axis: u32, box: vec4f) -> Clipped {
    let ends = vec2f(line.start[axis], line.end[axis]);
    if !line.is_visible || all(ends < vec2f(box[axis])) || all(ends > vec2f(box[axis + 2u])) {
        return Clipped(line.start, line.end, false);
    }
    return Clipped(pull_in(line.start, line.end, axis, box), pull_in(line.end, line.start, axis, box), true);
}

fn clip_line(start: vec2f, end: vec2f, box: vec4f) -> Clipped {
    return clip_axis(clip_axis(Clipped(start, end, true), 0u, box), 1u, box);
}
