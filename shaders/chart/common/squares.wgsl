// Marching squares over a grid of values in column 0. A square's corners go round from its first
// node, and each side runs from the corner of its number to the next.

#import chart/common/columns

struct Params {
    columns: Columns,
    nodes: vec2u,
    levels: u32,
    // The level whose segments are written.
    level: u32,
    // Of a picture, in pixels.
    size: vec2u,
    padding: vec2u,
}

@group(0) @binding(0) var<uniform> params: Params;
// The levels, rising, and then what the kernel needs along x and along y.
@group(0) @binding(5) var<storage> tables: array<f32>;

struct Square {
    values: vec4f,
    // The levels that cross it: from the first up to the second.
    levels: vec2u,
    is_shown: bool,
}

fn levels_up_to(value: f32) -> u32 {
    var low = 0u;
    for (var high = params.levels; low < high;) {
        let middle = (low + high) / 2u;
        if tables[middle] <= value { low = middle + 1u; } else { high = middle; }
    }
    return low;
}

fn load_square(node: vec2u) -> Square {
    let first = node.y * params.nodes.x + node.x;
    let a = load(0u, first);
    let b = load(0u, first + 1u);
    let c = load(0u, first + 1u + params.nodes.x);
    let d = load(0u, first + params.nodes.x);
    if !(a.is_shown && b.is_shown && c.is_shown && d.is_shown) {
        return Square();
    }
    let least = min(min(a.value, b.value), min(c.value, d.value));
    let most = max(max(a.value, b.value), max(c.value, d.value));
    return Square(vec4f(a.value, b.value, c.value, d.value), vec2u(levels_up_to(least), levels_up_to(most)), true);
}

// A bit for each side that runs from `level` or above to below it. A segment starts on each.
fn falling_sides(values: vec4f, level: f32) -> u32 {
    return dot(vec4u(values >= vec4f(level)) & vec4u(values.yzwx < vec4f(level)), vec4u(1u, 2u, 4u, 8u));
}

fn is_middle_high(values: vec4f, level: f32) -> bool {
    return dot(values, vec4f(0.25)) >= level;
}

fn crossing(values: vec4f, level: f32, side: u32) -> vec2f {
    let along = saturate((level - values[side]) / (values[(side + 1u) % 4u] - values[side]));
    return vec2f(vec4f(along, 1.0, 1.0 - along, 0.0)[side], vec4f(0.0, along, 1.0, 1.0 - along)[side]);
}

// The ends of the segment that starts on a falling side, in the unit square. Higher values lie to its left.
fn segment_from(values: vec4f, level: f32, side: u32) -> vec4f {
    // Only at a saddle do the two ways round reach different sides.
    let turn = select(3u, 1u, is_middle_high(values, level));
    var rising = side;
    for (var tries = 0u; tries < 3u && !(values[rising] < level && values[(rising + 1u) % 4u] >= level); tries++) {
        rising = (rising + turn) % 4u;
    }
    return vec4f(crossing(values, level, side), crossing(values, level, rising));
}
