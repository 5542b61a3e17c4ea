// A thread for each item: looks up its draw, finds its box of tiles in this frame and gives it
// empty cells. Later stages see only what this one writes, and know nothing of instances.

#import raster/common/allocate
#import raster/common/series
#import raster/common/load_balance

@group(0) @binding(2) var<storage, read_write> items: array<Item>;
@group(0) @binding(3) var<storage, read_write> placements: array<Placement>;
@group(0) @binding(4) var<storage, read_write> cells: array<Cell>;
@group(0) @binding(5) var<storage, read_write> brushes: array<Brush>;

// Whether the scene draws from device buffers.
const HAS_SERIES = 1u;
// Boxes are widened by this many pixels, to hold their edges whatever the rounding.
const MARGIN = 0.125f;
// No part of a visible shape of a series may be farther from its position, in pixels.
const INSTANCE_REACH = 131072f;
const NOWHERE = vec4f(0.0, 0.0, -1.0, -1.0);
// A brush's coefficients are held to this, so that their squares are finite.
const MAX_COEFFICIENT = 1e14f;

var<workgroup> first_cells: array<u32, THREADS>;

fn intersect(a: vec4f, b: vec4f) -> vec4f {
    return vec4f(max(a.xy, b.xy), min(a.zw, b.zw));
}

fn is_empty(box: vec4f) -> bool {
    return any(box.xy > box.zw);
}

fn inflate(box: vec4f, by: f32) -> vec4f {
    return box + vec4f(-by, -by, by, by);
}

// The part of the frame, in pixels, that a draw's bounds and its instance's limit allow.
fn visible_box(instance: Instance, bounds: vec4f) -> vec4f {
    if is_empty(bounds) {
        return NOWHERE;
    }
    let view = as_matrix(params.view);
    let own = transform_box(view * as_matrix(instance.matrix), to_pixels(instance.offset), bounds);
    let limit = transform_box(view, to_pixels(vec2f()), instance.limit);
    return intersect(intersect(inflate(own, MARGIN), limit), vec4f(0.0, 0.0, vec2f(params.size)));
}

// The box in pixels of one shape or link of a series.
fn point_box(run: Series, index: u32, visible: vec4f) -> vec4f {
    let sample = load_sample(run, index);
    var other = sample;
    if run.kind == LINKS {
        other = load_sample(run, index + 1u);
    }
    if !sample.is_valid || !other.is_valid {
        return NOWHERE;
    }
    let size = min(sample.size, 1e20);
    let shape = transform_box(point_matrix(run, index, size), vec2f(), run.shape_bounds);
    let stroked = inflate(shape, run.reach * select(1.0, size, run.kind == LINKS));
    let around = inflate(transform_box(as_matrix(params.view), vec2f(), stroked), MARGIN);
    let box = around + vec4f(min(sample.position, other.position), max(sample.position, other.position));
    if !is_empty(intersect(box, visible)) && any(abs(around) > vec4f(INSTANCE_REACH)) {
        atomicOr(&counters[FAULTS], INSTANCE_TOO_LARGE);
    }
    return box;
}

// A block's brush in terms of pixels, and of the texels as they lie in this frame.
fn place_brush(instance: Instance, header: BlockHeader, index: u32) -> Brush {
    var brush = load_brush(header, index);
    let m = instance.matrix;
    let to_block = as_matrix(vec4f(m.w, -m.y, -m.z, m.x) / (m.x * m.w - m.y * m.z));
    let matrix = as_matrix(brush.matrix) * (to_block * as_matrix(params.inverse_view));
    let most = vec4f(MAX_COEFFICIENT);
    brush.matrix = clamp(vec4f(matrix[0], matrix[1]), -most, most);
    brush.offset = clamp(brush.offset - matrix * to_pixels(instance.offset), -most.xy, most.xy);
    if brush.kind >= IMAGE {
        brush.first = geometry_words[header.pictures + brush.first] & ~OPAQUE_PICTURE;
    } else if brush.kind == BLURRED_BOX {
        // A pixel averages over its own square, whose variance is a twelfth.
        brush.shape.w = sqrt(brush.shape.w * brush.shape.w + dot(brush.matrix, brush.matrix) / 24.0);
    } else {
        brush.first += header.stops;
    }
    return brush;
}

fn is_opaque_image(header: BlockHeader, index: u32) -> bool {
    let brush = load_brush(header, index);
    return brush.kind == IMAGE && (geometry_words[header.pictures + brush.first] & OPAQUE_PICTURE) != 0u;
}

fn place(item: u32) -> Placement {
    let instance = find_instance(INSTANCE_FIRST_ITEM, item);
    let header = load_header(instance.block);
    let index = item - instance.first_item;
    let is_series = HAS_SERIES != 0u && instance.series != NONE;
    let draw = load_draw(header, instance.first_draw + select(index, 0u, is_series));

    var box = NOWHERE;
    var color = draw.color;
    if item >= params.range.x && item < params.range.y {
        box = visible_box(instance, draw.bounds);
    }
    if is_series {
        let run = load_series(instance.series);
        if run.kind != POLYLINE {
            box = intersect(box, point_box(run, index, box));
        }
        if run.colors != NONE {
            let tint = unpack4x8unorm(columns[run.colors + index]);
            color *= vec4f(tint.rgb * tint.a, tint.a);
        }
    }
    let shows = all(box.xy < box.zw);

    var style = (draw.style | (params.options & ALIASED)) + (instance.depth << DEPTH_SHIFT);
    var link = select(item + draw.link, draw.mode, (style & POP) != 0u);
    if (style & BRUSH) != 0u {
        link = instance.first_brush + draw.link;
        style |= select(0u, OCCLUDES, is_opaque_image(header, draw.link));
        if select(shows, index == 0u, is_series) {
            brushes[link] = place_brush(instance, header, draw.link);
        }
    }
    style &= ~select(0u, OCCLUDES, style >> DEPTH_SHIFT != 0u || color.a < 1.0);
    if shows || (style & POP) != 0u {
        items[item] = Item(color, style, link);
    }
    if !shows {
        return Placement();
    }
    let origin = vec2u(box.xy / f32(TILE));
    return Placement(pack_xy(origin), pack_xy(vec2u(ceil(box.zw / f32(TILE))) - origin), 0u);
}

@compute @workgroup_size(THREADS)
fn main(
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
) {
    for (var block = first_block(group); block < params.items * params.item_team; block += stride(groups)) {
        // The rest of an item's team only helps to empty its cells.
        let item = (block + thread) / params.item_team;
        let is_leader = thread % params.item_team == 0u && item < params.items;
        var placement = Placement();
        if is_leader {
            placement = place(item);
        }
        let count = cells_per_row(placement) * unpack_xy(placement.extent).y;
        placement.first_cell = allocate_together(thread, CELLS, count, arrayLength(&cells));
        if is_leader {
            placements[item] = placement;
        }

        first_cells[thread] = placement.first_cell;
        let tasks = pool_tasks(thread, select(count, 0u, placement.first_cell == NONE));
        for (var number = thread; number < tasks; number += THREADS) {
            let task = pooled_task(number);
            let owner = (block + task.owner) / params.item_team;
            cells[first_cells[task.owner] + task.index] = Cell(0u, 0i, owner, 0u, 0u, 0u, 0u);
        }
    }
}
