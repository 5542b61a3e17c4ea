// A thread for each link of a polyline in a device buffer. A link is a closed contour of its own,
// with the wedge of the join at its end, so gaps and far points concern no other thread.
// With no stroke, it is a side of a polygon and leads on to the next.

#import raster/common/vertex_writer
#import raster/common/clip
#import raster/common/heads
#import raster/common/pen

@group(0) @binding(5) var<storage> placements: array<Placement>;

struct Link {
    start: vec2f,
    end: vec2f,
    pen: Pen,
    direction: vec2f,
    start_cap: Corner,
    // A cap, or a join on whichever side is the outer one.
    end_corner: Corner,
    turns_towards: bool,
    is_visible: bool,
}

fn plan_link(run: Series, draw: Draw, index: u32, placement: Placement) -> Link {
    var link = Link();
    let start = load_sample(run, index);
    let end = load_sample(run, index + 1u);
    if placement.extent == 0u || !start.is_valid || !end.is_valid || all(start.position == end.position) {
        return link;
    }
    let pen = make_pen(draw, as_matrix(params.view), start.size);
    let reach = pen_reach(pen);
    let box = vec4f(fixed_box(placement)) / f32(PIXEL) + vec4f(-reach, -reach, reach, reach);
    let clipped = clip_line(start.position, end.position, box);
    if !clipped.is_visible {
        return link;
    }

    link.start = clipped.start;
    link.end = clipped.end;
    link.is_visible = true;
    link.pen = pen;
    let direction = link_direction(pen, start, end);
    link.direction = direction;
    // Where no join can be made, as at a repeated point, a round end stands in for one.
    var start_cap = style_field(pen, START_CAP_SHIFT);
    if index > 0u {
        let previous = load_sample(run, index - 1u);
        if previous.is_valid {
            start_cap = select(ROUND, BEVEL, can_join(run, previous, start));
        }
    }
    link.start_cap = make_corner(pen, -direction, direction, start_cap);

    var next = Sample();
    if index + 2u < run.points {
        next = load_sample(run, index + 2u);
    }
    if next.is_valid && can_join(run, end, next) {
        let after = link_direction(pen, end, next);
        let towards = !turns_away(direction, after);
        link.turns_towards = towards;
        link.end_corner = make_join(pen, select(direction, -after, towards), select(after, -direction, towards));
    } else {
        link.end_corner = make_corner(pen, direction, -direction, select(style_field(pen, END_CAP_SHIFT), ROUND, next.is_valid));
    }
    return link;
}

fn link_direction(pen: Pen, start: Sample, end: Sample) -> vec2f {
    let chord = end.position - start.position;
    return pen_direction(pen, chord / max(max(abs(chord.x), abs(chord.y)), 1.0), vec2f(1.0, 0.0));
}

fn can_join(run: Series, start: Sample, end: Sample) -> bool {
    return run.kind == POLYLINE && any(start.position != end.position);
}

fn write_link(link: Link) {
    let pen = link.pen;
    let side = pen_offset(pen, link.direction);
    add_vertex(link.end + side);
    if link.turns_towards {
        add_vertex(link.end);
        add_vertex(link.end + pen_offset(pen, link.end_corner.before));
    }
    for (var index = 0u; index < link.end_corner.vertices; index++) {
        add_vertex(link.end + corner_vertex(pen, link.end_corner, index));
    }
    if !link.turns_towards {
        add_vertex(link.end + pen_offset(pen, link.end_corner.after));
        add_vertex(link.end);
    }
    add_vertex(link.end - side);
    add_vertex(link.start - side);
    for (var index = 0u; index < link.start_cap.vertices; index++) {
        add_vertex(link.start + corner_vertex(pen, link.start_cap, index));
    }
}

// The vertices of a polygon's side beyond its head.
const SIDE_VERTICES = 5u;

// Writes a way within the item's box that adds as much to each winding there as the side does.
fn write_side(run: Series, index: u32, head: u32, free: u32) {
    let box = vec4f(fixed_box(placements[run.first_item])) / f32(PIXEL) + vec4f(-1.0, -1.0, 1.0, 1.0);
    let side = Clipped(load_sample(run, index).position, load_sample(run, index + 1u).position, true);
    let level = clip_axis(side, 1u, box);
    let inside = clip_axis(level, 0u, box);
    begin_vertices(head, free, run.first_item, vec2i(), clamp(side.start, box.xy, box.zw));
    add_vertex(clamp(level.start, box.xy, box.zw));
    add_vertex(clamp(inside.start, box.xy, box.zw));
    add_vertex(clamp(inside.end, box.xy, box.zw));
    add_vertex(clamp(level.end, box.xy, box.zw));
    add_vertex(clamp(side.end, box.xy, box.zw));
    end_vertices(select(head + 1u, head - index, index + 2u == run.points));
}

@compute @workgroup_size(THREADS)
fn main(
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
) {
    let end = unless_failed(thread, params.heads, OVERFLOWS);
    for (var block = params.segments + first_block(group); block < end; block += stride(groups)) {
        let head = block + thread;
        let run = series_of_head(head);
        let is_ours = head < end && run.kind != SHAPES;
        let index = head_in_series(head, run);
        let item = run.first_item + select(0u, index, run.kind == LINKS);
        var link = Link();
        var is_side = false;
        if is_ours {
            let draw = load_draw(load_header(run.block), run.draw);
            is_side = (draw.style & STROKED) == 0u && placements[item].extent != 0u;
            if !is_side {
                link = plan_link(run, draw, index, placements[item]);
            }
        }
        let count = select(0u, 5u + link.start_cap.vertices + link.end_corner.vertices, link.is_visible);
        let allocation = allocate_together(thread, VERTICES, select(count, SIDE_VERTICES, is_side), spare_vertices());
        if is_side {
            write_side(run, index, head, after_heads(allocation));
        } else if is_ours {
            let first = select(vec2f(), link.start + pen_offset(link.pen, link.direction), link.is_visible);
            begin_vertices(head, after_heads(allocation), item, vec2i(), first);
            if link.is_visible {
                write_link(link);
            }
            end_vertices(head);
        }
    }
}
