// A thread for each edge, then for each further tile along it: cuts edges into pieces at tile
// borders, and notes in the cells which tiles they touch. Integers only, so every back end agrees.

#import raster/common/allocate
#import raster/common/interpolate
#import raster/common/runs
#import raster/common/load_balance

@group(0) @binding(2) var<storage> vertices: array<Vertex>;
@group(0) @binding(3) var<storage> placements: array<Placement>;
@group(0) @binding(4) var<storage, read_write> cells: array<SharedCell>;
// Each is a Piece.
@group(0) @binding(5) var<storage, read_write> pieces: array<Record>;

// Pieces from here on had no room. They still touch their tiles, which tells the later sizes.
const NO_ROOM = 0x80000000u;

const SWAPPED = 1u;
const FLIPPED = 2u;

// An edge within its item's box, turned so that it runs along increasing x and is no steeper than
// 45 degrees. It then crosses at most one row border in each column.
struct Edge {
    a: vec2i,
    b: vec2i,
    item: u32,
    // How it was turned: whether x and y were SWAPPED, and whether its ends were FLIPPED.
    turns: u32,
}

var<workgroup> edges: array<Edge, THREADS>;
var<workgroup> first_pieces: array<u32, THREADS>;

// Left of the box, an edge only adds winding to the rows whose tops it crosses.
fn wind_rows(placement: Placement, top: i32, bottom: i32, winding: i32) {
    let first_row = unpack_xy(placement.origin).y;
    for (var row = u32(top + SPAN - 1i) >> SPAN_BITS; i32(row) * SPAN < bottom; row++) {
        atomicAdd(&cells[placement.first_cell + (row - first_row) * cells_per_row(placement)].entering, winding);
    }
}

// An edge with nothing in the box comes back with no length.
fn clip_edge(start: vec2i, end: vec2i, item: u32, placement: Placement) -> Edge {
    let box = fixed_box(placement);
    // Working top down makes an edge and its reverse meet the same points.
    let is_upward = end.y < start.y;
    var a = select(start, end, is_upward);
    var b = select(end, start, is_upward);
    if b.y <= box.y || a.y >= box.w || placement.extent == 0u {
        return Edge();
    }
    if a.y < box.y || b.y > box.w {
        let ys = vec2i(max(a.y, box.y), min(b.y, box.w));
        let top = vec2i(x_at(a, b, ys.x), ys.x);
        b = vec2i(x_at(a, b, ys.y), ys.y);
        a = top;
    }
    let winding = select(1i, -1i, is_upward);
    if max(a.x, b.x) <= box.x {
        wind_rows(placement, a.y, b.y, winding);
        return Edge();
    }
    if min(a.x, b.x) >= box.z {
        return Edge();
    }
    let xs = clamp(vec2i(a.x, b.x), box.xx, box.zz);
    if any(xs != vec2i(a.x, b.x)) {
        let ys = vec2i(y_at(a, b, xs.x), y_at(a, b, xs.y));
        if min(a.x, b.x) < box.x {
            let left = select(vec2i(ys.y, b.y), vec2i(a.y, ys.x), a.x < b.x);
            wind_rows(placement, left.x, left.y, winding);
        }
        a = vec2i(xs.x, ys.x);
        b = vec2i(xs.y, ys.y);
    }

    var edge = Edge(a, b, item, select(0u, FLIPPED, is_upward));
    if b.y - a.y > abs(b.x - a.x) {
        edge = Edge(a.yx, b.yx, item, edge.turns | SWAPPED);
    } else if b.x < a.x {
        edge = Edge(b, a, item, edge.turns ^ FLIPPED);
    }
    return edge;
}

fn rows_between(y: i32, other: i32) -> u32 {
    return u32(abs((y >> SPAN_BITS) - (other >> SPAN_BITS)));
}

fn columns_along(edge: Edge) -> u32 {
    return select(u32(((edge.b.x - 1i) >> SPAN_BITS) - (edge.a.x >> SPAN_BITS) + 1i), 0u, edge.a.x == edge.b.x);
}

// Returns the piece's `target_index`.
fn write_piece(index: u32, edge: Edge, placement: Placement, turned_tile: vec2i, turned_ends: vec4i) -> u32 {
    let is_swapped = (edge.turns & SWAPPED) != 0u;
    let tile = select(turned_tile, turned_tile.yx, is_swapped);
    var ends = select(turned_ends, turned_ends.yxwz, is_swapped) - tile.xyxy * SPAN;
    ends = select(ends, ends.zwxy, (edge.turns & FLIPPED) != 0u);
    let packed = vec2u(pack_xy(vec2u(ends.xy)), pack_xy(vec2u(ends.zw)));
    let within = vec2u(tile) - unpack_xy(placement.origin);
    // A level piece matters only where it carries winding in through the tile's left side.
    let matters = ends.y != ends.w || ((ends.x == 0i) != (ends.z == 0i) && ends.y > 0i);
    var target_index = NONE;
    if matters && all(within < unpack_xy(placement.extent)) {
        target_index = (placement.first_cell + within.y * cells_per_row(placement)) * CELL_TILES + within.x;
        if top_crossing(packed) != 0i && within.x / CELL_TILES + 1u < cells_per_row(placement) {
            atomicAdd(&cells[target_index / CELL_TILES + 1u].entering, top_crossing(packed));
        }
    }
    if index < NO_ROOM {
        pieces[index] = Record(packed, target_index, 0u);
    }
    return target_index;
}

fn touch(target_index: u32) {
    if target_index != NONE {
        atomicOr(&cells[target_index / CELL_TILES].touched, 1u << (target_index % CELL_TILES));
    }
}

// Writes the one or two pieces in a column. Returns the last one's `target_index`, for the caller
// to `touch`.
fn cut_column(edge: Edge, placement: Placement, first_piece: u32, step: u32) -> u32 {
    let column = (edge.a.x >> SPAN_BITS) + i32(step);
    var start = edge.a;
    if step > 0u {
        start = vec2i(column * SPAN, y_at(edge.a, edge.b, column * SPAN));
    }
    var end = edge.b;
    if end.x > (column + 1i) * SPAN {
        end = vec2i((column + 1i) * SPAN, y_at(edge.a, edge.b, (column + 1i) * SPAN));
    }

    var index = first_piece + step + rows_between(edge.a.y, start.y);
    if rows_between(start.y, end.y) > 0u {
        let border = (max(start.y, end.y) >> SPAN_BITS) * SPAN;
        let crossing = vec2i(clamp(x_at(edge.a, edge.b, border), start.x, end.x), border);
        touch(write_piece(index, edge, placement, vec2i(column, start.y >> SPAN_BITS), vec4i(start, crossing)));
        start = crossing;
        index++;
    }
    return write_piece(index, edge, placement, vec2i(column, end.y >> SPAN_BITS), vec4i(start, end));
}

@compute @workgroup_size(THREADS)
fn main(
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
) {
    let count = used(thread, VERTICES, params.heads, LATE_OVERFLOWS);
    for (var block = first_block(group); block < count; block += stride(groups)) {
        let vertex = vertices[min(block + thread, count - 1u)];
        let placement = placements[vertex.item];
        var edge = Edge();
        if block + thread < count {
            edge = clip_edge(vertex.point, vertices[vertex.next].point, vertex.item, placement);
        }
        let wanted = columns_along(edge) + rows_between(edge.a.y, edge.b.y);
        let first_piece = min(allocate_together(thread, PIECES, wanted, arrayLength(&pieces)), NO_ROOM);
        let columns = columns_along(edge);

        // Most edges lie in one column, and their own threads cut them.
        var target_index = NONE;
        if columns > 0u {
            target_index = cut_column(edge, placement, first_piece, 0u);
        }
        touch(select(NONE, target_index, run_of(thread, target_index).rank == 0u));
        if columns > 1u {
            edges[thread] = edge;
            first_pieces[thread] = first_piece;
        }
        let tasks = pool_tasks(thread, max(columns, 1u) - 1u);
        for (var number = thread; number < tasks; number += THREADS) {
            let task = pooled_task(number);
            let pooled = edges[task.owner];
            touch(cut_column(pooled, placements[pooled.item], first_pieces[task.owner], task.index + 1u));
        }
    }
}
