// Draws the triangles or the markers of a 3D plot into a depth buffer, in three phases. The first
// counts each primitive's tasks, which are a few rows of samples each, so that no thread has long
// to run. After a prefix sum the second finds each sample's nearest depth. Once all plots have done
// so, the third colours the samples that have that depth. `src/chart/geometry/solids.rs` explains the fields.

#import chart/common/vertex
#import raster/common/grid

const MESH = 0u;
const STRIP = 1u;
const DARTS = 2u;
const MARKERS = 3u;
const TOPOLOGY = 0u;

const COUNTS = 0u;
const DEPTHS = 1u;
const TASK_ROWS = 4u;
const SEAM = 0.002f;
const MASK_SIDE = 32u;
const DART_HEAD = 5f;
const DART_BARB = 1.7f;

struct Params {
    to_x: vec4f,
    to_y: vec4f,
    to_z: vec4f,
    size: vec2u,
    nodes_across: u32,
    // It is no constant, so that both phases run the same code and get the same depths.
    phase: u32,
    first_primitive: u32,
    primitives: u32,
    first_task: u32,
    tasks: u32,
    width: f32,
    lift: f32,
    rim: f32,
    limit: f32,
    layer: u32,
    has_sizes: u32,
    factor: f32,
    padding: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage> vertices: array<Vertex>;
@group(0) @binding(2) var<storage> sizes: array<f32>;
// A word for each row of a marker.
@group(0) @binding(3) var<storage> mask: array<u32>;
// Each primitive's number of tasks, or after the sum the end of them.
@group(0) @binding(4) var<storage, read_write> ends: array<u32>;
@group(0) @binding(5) var<storage, read_write> depths: array<atomic<u32>>;
@group(0) @binding(6) var<storage, read_write> colors: array<atomic<u32>>;

struct Triangle {
    a: Vertex,
    b: Vertex,
    c: Vertex,
}

fn beside(vertex: Vertex, offset: vec2f) -> Vertex {
    return Vertex(bitcast<vec2u>(point_of(vertex).xy + offset), vertex.nearness + params.lift * params.width, vertex.color);
}

// One that is missing has no height.
fn triangle_of(primitive: u32) -> Triangle {
    if TOPOLOGY == MESH {
        let square = primitive / 2u;
        let node = square + square / (params.nodes_across - 1u);
        let triangle = Triangle(vertices[node], vertices[node + select(1u, params.nodes_across, primitive % 2u == 1u)], vertices[node + params.nodes_across + 1u]);
        if is_there(triangle.a) && is_there(triangle.b) && is_there(triangle.c) {
            return triangle;
        }
        return Triangle();
    }
    let parts = select(2u, 3u, TOPOLOGY == DARTS);
    let start = vertices[primitive / parts];
    let tip = vertices[primitive / parts + select(1u, params.nodes_across, TOPOLOGY == DARTS)];
    if !is_there(start) || !is_there(tip) || all(start.at == tip.at) {
        return Triangle();
    }
    let way = point_of(tip) - point_of(start);
    let reach = max(length(way.xy), 1e-6);
    let head = select(0.0, min(DART_HEAD * params.width, 0.45 * reach), TOPOLOGY == DARTS);
    let neck = point_of(tip) - way * (head / reach);
    let end = Vertex(bitcast<vec2u>(neck.xy), neck.z, start.color);
    let side = vec2f(-way.y, way.x) * (0.5 * params.width / reach);
    let barb = side * max(2.0 * DART_BARB * head / (DART_HEAD * params.width), 1.0);
    switch primitive % parts {
        case 0u: { return Triangle(beside(start, side), beside(start, -side), beside(end, side)); }
        case 1u: { return Triangle(beside(end, -side), beside(start, -side), beside(end, side)); }
        default: { return Triangle(beside(end, -barb), beside(end, barb), beside(tip, vec2f())); }
    }
}

// Of the square that holds a marker's mask.
fn marker_reach(primitive: u32) -> f32 {
    if params.has_sizes != 0u {
        return min(sizes[primitive], 1e4) * params.factor;
    }
    return 0.5 * params.width;
}

// The samples whose centres lie from `low` up to `high`, among `count`.
fn covered(low: f32, high: f32, count: u32) -> vec2u {
    return vec2u(clamp(ceil(vec2f(low, high) - 0.5), vec2f(), vec2f(f32(count))));
}

fn rows_of(primitive: u32) -> vec2u {
    if TOPOLOGY == MARKERS {
        let y = point_of(vertices[primitive]).y;
        let reach = marker_reach(primitive);
        return select(vec2u(), covered(y - reach, y + reach, params.size.y), is_there(vertices[primitive]));
    }
    let it = triangle_of(primitive);
    let heights = vec3f(point_of(it.a).y, point_of(it.b).y, point_of(it.c).y);
    return covered(min(min(heights.x, heights.y), heights.z), max(max(heights.x, heights.y), heights.z), params.size.y);
}

fn offer(x: u32, y: u32, nearness: f32, color: vec4f) {
    let point = vec4f(f32(x) + 0.5, f32(y) + 0.5, nearness, 1.0);
    if any(abs(vec3f(dot(params.to_x, point), dot(params.to_y, point), dot(params.to_z, point))) > vec3f(params.limit)) {
        return;
    }
    let key = (u32(clamp(nearness * 16777216.0, 1.0, 16777215.0)) << 8u) | params.layer;
    let index = y * params.size.x + x;
    let nearest = atomicLoad(&depths[index]);
    if params.phase == DEPTHS {
        if key > nearest {
            atomicMax(&depths[index], key);
        }
    } else if key == nearest {
        atomicMax(&colors[index], pack4x8unorm(vec4f(color.rgb, 1.0)));
    }
}

fn draw_marker(primitive: u32, y: u32) {
    let centre = point_of(vertices[primitive]);
    let reach = marker_reach(primitive);
    let columns = covered(centre.x - reach, centre.x + reach, params.size.x);
    for (var x = columns.x; x < columns.y; x++) {
        let offset = (vec2f(vec2u(x, y)) + 0.5 - centre.xy) / reach;
        let cell = min(vec2u((offset + 1.0) * f32(MASK_SIDE / 2u)), vec2u(MASK_SIDE - 1u));
        if ((mask[cell.y] >> cell.x) & 1u) != 0u {
            let shade = 1.0 - params.rim * dot(offset, offset);
            offer(x, y, centre.z + params.lift * 2.0 * reach, unpack4x8unorm(vertices[primitive].color) * shade);
        }
    }
}

// Where a side crosses a row: x and nearness, and the colour.
struct Crossing {
    place: vec2f,
    color: vec4f,
}

// It is measured from the upper end, so two triangles get the same bits for the side that they share.
fn crossing(upper: Vertex, lower: Vertex, y: f32) -> Crossing {
    let share = saturate((y - point_of(upper).y) / max(point_of(lower).y - point_of(upper).y, 1e-20));
    let place = point_of(upper).xz + (point_of(lower).xz - point_of(upper).xz) * share;
    return Crossing(place, mix(unpack4x8unorm(upper.color), unpack4x8unorm(lower.color), share));
}

fn top_down(triangle: Triangle) -> Triangle {
    var it = triangle;
    if point_of(it.a).y > point_of(it.b).y { it = Triangle(it.b, it.a, it.c); }
    if point_of(it.b).y > point_of(it.c).y { it = Triangle(it.a, it.c, it.b); }
    if point_of(it.a).y > point_of(it.b).y { it = Triangle(it.b, it.a, it.c); }
    return it;
}

fn draw_triangle(it: Triangle, y: u32) {
    let height = f32(y) + 0.5;
    let one = crossing(it.a, it.c, height);
    var other = crossing(it.b, it.c, height);
    if height < point_of(it.b).y {
        other = crossing(it.a, it.b, height);
    }
    let span = other.place.x - one.place.x;
    let columns = covered(min(one.place.x, other.place.x) - SEAM, max(one.place.x, other.place.x) + SEAM, params.size.x);
    for (var x = columns.x; x < columns.y; x++) {
        let share = saturate((f32(x) + 0.5 - one.place.x) / select(span, SEAM, abs(span) < SEAM));
        offer(x, y, mix(one.place.y, other.place.y, share), mix(one.color, other.color, share));
    }
}

@compute @workgroup_size(THREADS)
fn main(
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
) {
    let count = select(params.tasks, params.primitives, params.phase == COUNTS);
    for (var index = first_block(group) + thread; index < count; index += stride(groups)) {
        if params.phase == COUNTS {
            let rows = rows_of(params.first_primitive + index);
            ends[index] = (max(rows.y, rows.x) - rows.x + TASK_ROWS - 1u) / TASK_ROWS;
            continue;
        }
        let task = params.first_task + index;
        var own = 0u;
        for (var rest = params.primitives; rest > 1u; rest -= rest / 2u) {
            own += select(0u, rest / 2u, ends[own + rest / 2u - 1u] <= task);
        }
        let primitive = params.first_primitive + own;
        let rows = rows_of(primitive);
        // Tasks count back from the last row.
        let end = rows.y - min(TASK_ROWS * (ends[own] - 1u - task), rows.y);
        var triangle = Triangle();
        if TOPOLOGY != MARKERS {
            triangle = top_down(triangle_of(primitive));
        }
        for (var y = max(end, rows.x + TASK_ROWS) - TASK_ROWS; y < end; y++) {
            if TOPOLOGY == MARKERS { draw_marker(primitive, y); } else { draw_triangle(triangle, y); }
        }
    }
}
