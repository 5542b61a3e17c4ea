// A thread for each item: finds its box of tiles in this frame and gives it empty cells.

#import raster/common/allocate
#import raster/common/series
#import raster/common/spread

@group(0) @binding(2) var<storage> draws: array<Draw>;
@group(0) @binding(3) var<storage, read_write> placements: array<Placement>;
@group(0) @binding(4) var<storage, read_write> cells: array<Cell>;

// Whether the scene draws from device buffers.
const HAS_SERIES = 1u;
// Boxes are widened by this many pixels, to hold their edges whatever the rounding.
const MARGIN = 0.125f;
// No part of a visible instance may be farther from its position, in pixels.
const INSTANCE_REACH = 131072f;
const NOWHERE = vec4f(0.0, 0.0, -1.0, -1.0);

var<workgroup> first_cells: array<u32, THREADS>;

fn intersect(a: vec4f, b: vec4f) -> vec4f {
    return vec4f(max(a.xy, b.xy), min(a.zw, b.zw));
}

fn is_empty(box: vec4f) -> bool {
    return any(box.xy > box.zw);
}

// The part of the frame, in pixels, that a draw's bounds allow.
fn visible_box(draw: u32) -> vec4f {
    let bounds = draws[draw].bounds;
    if is_empty(bounds) {
        return NOWHERE;
    }
    let box = box_to_pixels(bounds) + vec4f(-MARGIN, -MARGIN, MARGIN, MARGIN);
    return intersect(box, vec4f(0.0, 0.0, vec2f(params.size)));
}

fn placement_in(box: vec4f, draw: u32, tint: u32) -> Placement {
    var placement = Placement(0u, 0u, 0u, draw, tint);
    if all(box.xy < box.zw) {
        let origin = vec2u(box.xy / f32(TILE));
        placement.origin = pack_xy(origin);
        placement.extent = pack_xy(vec2u(ceil(box.zw / f32(TILE))) - origin);
    }
    return placement;
}

// The box in pixels of one shape or link of a series.
fn instance_box(run: Series, index: u32, visible: vec4f) -> vec4f {
    let sample = load_sample(run, index);
    var other = sample;
    if run.kind == LINKS {
        other = load_sample(run, index + 1u);
    }
    if !sample.is_valid || !other.is_valid {
        return NOWHERE;
    }
    let size = min(sample.size, 1e20);
    let pen = run.reach * select(1.0, size, run.kind == LINKS);
    let matrix = instance_matrix(run, index, size);
    let across = matrix[0].xyxy * run.shape_bounds.xxzz;
    let down = matrix[1].xyxy * run.shape_bounds.yyww;
    let low = min(across.xy, across.zw) + min(down.xy, down.zw);
    let high = max(across.xy, across.zw) + max(down.xy, down.zw);
    let shape = vec4f(low, high) + vec4f(-pen, -pen, pen, pen);
    let around = box_to_pixels(shape) - to_pixels(vec2f()).xyxy + vec4f(-MARGIN, -MARGIN, MARGIN, MARGIN);
    let box = around + vec4f(min(sample.position, other.position), max(sample.position, other.position));
    if !is_empty(intersect(box, visible)) && any(abs(around) > vec4f(INSTANCE_REACH)) {
        atomicOr(&counters[FAULTS], INSTANCE_TOO_LARGE);
    }
    return box;
}

fn place(item: u32) -> Placement {
    if HAS_SERIES == 0u || item < series[0].first_item {
        return placement_in(visible_box(item), item, NONE);
    }
    var low = 0u;
    for (var high = params.series; high - low > 1u;) {
        let middle = (low + high) / 2u;
        if series[middle].first_item <= item { low = middle; } else { high = middle; }
    }
    let run = series[low];
    let index = item - run.first_item;
    if index >= run.items {
        let draw = run.draw + 1u + index - run.items;
        return placement_in(visible_box(draw), draw, NONE);
    }
    var box = visible_box(run.draw);
    if run.kind != POLYLINE {
        box = intersect(box, instance_box(run, index, box));
    }
    var tint = NONE;
    if run.colors != NONE {
        tint = columns[run.colors + index];
    }
    return placement_in(box, run.draw, tint);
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
