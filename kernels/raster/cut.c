// A thread for each edge, then for each further tile along it: cuts edges into pieces at tile
// borders, and notes in the cells which tiles they touch. Integers only, so every back end agrees.

#include "raster/common/load_balance.h"
#include "raster/common/runs.h"

// Pieces from here on had no room. They still touch their tiles, which tells the later sizes.
#define NO_ROOM 0x80000000u

#define SWAPPED 1u
#define FLIPPED 2u

// An edge within its item's box, turned so that it runs along increasing x and is no steeper than
// 45 degrees. It then crosses at most one row border in each column.
typedef struct {
    int2 a, b;
    // How it was turned: whether x and y were SWAPPED, and whether its ends were FLIPPED.
    uint turns;
    uint item, first_piece;
} Edge;

typedef struct {
    GLOBAL Cell *cells;
    GLOBAL Piece *pieces;
} Output;

// The y of the line from `a` to `b` at `x`, which lies between their distinct x. Halves round away from `a`.
INLINE int y_at(int2 a, int2 b, int x) {
    uint run = magnitude(b.x - a.x);
    int rise = (int)(((ulong)(uint)magnitude(b.y - a.y) * (uint)magnitude(x - a.x) + run / 2u) / run);
    return b.y < a.y ? a.y - rise : a.y + rise;
}

INLINE int x_at(int2 a, int2 b, int y) {
    return y_at(swapped(a), swapped(b), y);
}

// Left of the box, an edge only adds winding to the rows whose tops it crosses.
INLINE void wind_rows(GLOBAL Cell *cells, Box box, int top, int bottom, int winding) {
    for (int row = (top + SPAN - 1) >> SPAN_BITS; row * SPAN < bottom; row++) {
        atomic_add(&cells[box.first_cell + (row - box.origin.y) * box.cells_per_row].entering, winding);
    }
}

// An edge with nothing in the box comes back with no length.
INLINE Edge clip_edge(GLOBAL Cell *cells, Box box, int2 start, int2 end) {
    Edge edge = {make_int2(0, 0), make_int2(0, 0), 0u, 0u, 0u};
    int2 low = box.origin * SPAN, high = (box.origin + box.extent) * SPAN;
    // Working top down makes an edge and its reverse meet the same points.
    bool is_upward = end.y < start.y;
    int2 a = is_upward ? end : start, b = is_upward ? start : end;
    if (b.y <= low.y || a.y >= high.y || box.extent.x == 0) {
        return edge;
    }
    if (a.y < low.y || b.y > high.y) {
        int top = max(a.y, low.y), bottom = min(b.y, high.y), top_x = x_at(a, b, top);
        b = make_int2(x_at(a, b, bottom), bottom);
        a = make_int2(top_x, top);
    }
    int winding = is_upward ? -1 : 1, left = min(a.x, b.x), right = max(a.x, b.x);
    if (right <= low.x) {
        wind_rows(cells, box, a.y, b.y, winding);
    }
    if (right <= low.x || left >= high.x) {
        return edge;
    }
    if (left < low.x || right > high.x) {
        int2 xs = clamp(make_int2(a.x, b.x), low.x, high.x), ys = make_int2(y_at(a, b, xs.x), y_at(a, b, xs.y));
        if (left < low.x) {
            wind_rows(cells, box, a.x < b.x ? a.y : ys.y, a.x < b.x ? ys.x : b.y, winding);
        }
        a = make_int2(xs.x, ys.x);
        b = make_int2(xs.y, ys.y);
    }

    bool is_steep = b.y - a.y > magnitude(b.x - a.x), is_leftward = !is_steep && b.x < a.x;
    edge.a = is_steep ? swapped(a) : is_leftward ? b : a;
    edge.b = is_steep ? swapped(b) : is_leftward ? a : b;
    edge.turns = (is_steep ? SWAPPED : 0u) | (is_upward != is_leftward ? FLIPPED : 0u);
    return edge;
}

INLINE uint rows_between(int y, int other) {
    return magnitude((y >> SPAN_BITS) - (other >> SPAN_BITS));
}

INLINE uint columns_along(Edge edge) {
    return edge.a.x == edge.b.x ? 0u : ((edge.b.x - 1) >> SPAN_BITS) - (edge.a.x >> SPAN_BITS) + 1;
}

// Writes the part of an edge from `start` to `end`, which lies in the turned `tile`. Returns its
// `target_index`.
INLINE uint write_piece(Output output, Box box, uint turns, uint index, int2 tile, int2 start, int2 end) {
    int2 a = (turns & FLIPPED ? end : start) - tile * SPAN, b = (turns & FLIPPED ? start : end) - tile * SPAN;
    if (turns & SWAPPED) {
        tile = swapped(tile);
        a = swapped(a);
        b = swapped(b);
    }
    uint column = tile.x - box.origin.x, row = tile.y - box.origin.y;
    // A level piece matters only where it carries winding in through the tile's left side.
    bool matters = a.y != b.y || ((a.x == 0) != (b.x == 0) && a.y > 0);
    Piece piece = {make_uint2(pack_xy(a), pack_xy(b)), NONE, 0u};
    if (matters && column < (uint)box.extent.x && row < (uint)box.extent.y) {
        piece.target_index = (box.first_cell + row * box.cells_per_row) * CELL_TILES + column;
        if (top_crossing(piece.ends) != 0 && column / CELL_TILES + 1u < box.cells_per_row) {
            atomic_add(&output.cells[piece.target_index / CELL_TILES + 1u].entering, top_crossing(piece.ends));
        }
    }
    if (index < NO_ROOM) {
        output.pieces[index] = piece;
    }
    return piece.target_index;
}

INLINE void touch(GLOBAL Cell *cells, uint target_index) {
    if (target_index != NONE) {
        atomic_or(&cells[target_index / CELL_TILES].touched, 1u << target_index % CELL_TILES);
    }
}

// Writes the one or two pieces in a column. Returns the last one's `target_index`, for the caller
// to `touch`.
INLINE uint cut_column(Output output, Box box, Edge edge, uint step) {
    int column = (edge.a.x >> SPAN_BITS) + step, left = column * SPAN, right = left + SPAN;
    int2 start = edge.a, end = edge.b;
    if (start.x < left) {
        start = make_int2(left, y_at(edge.a, edge.b, left));
    }
    if (end.x > right) {
        end = make_int2(right, y_at(edge.a, edge.b, right));
    }
    uint index = edge.first_piece + step + rows_between(edge.a.y, start.y);
    if (rows_between(start.y, end.y) > 0u) {
        int border = max(start.y, end.y) & -SPAN;
        int2 crossing = make_int2(clamp(x_at(edge.a, edge.b, border), start.x, end.x), border);
        int2 tile = make_int2(column, start.y >> SPAN_BITS);
        touch(output.cells, write_piece(output, box, edge.turns, index++, tile, start, crossing));
        start = crossing;
    }
    return write_piece(output, box, edge.turns, index, make_int2(column, end.y >> SPAN_BITS), start, end);
}

KERNEL(THREADS)(Params params, GLOBAL uint *counters, const GLOBAL Vertex *restrict vertices,
                const GLOBAL Placement *restrict placements, GLOBAL Cell *restrict cells,
                GLOBAL Piece *restrict pieces, uint pieces_bytes) {
    SHARED BalanceStorage storage;
    SHARED Edge edges[THREADS];
    Heap heap = {counters, PIECES, pieces_bytes / (uint)sizeof(Piece)};
    Output output = {cells, pieces};
    uint thread = thread_index(), count = unless_failed(heap, params.heads + counters[VERTICES], LATE_OVERFLOWS);
    FOR_EACH_BLOCK(block, count) {
        Vertex vertex = vertices[min(block + thread, count - 1u)];
        Box box = box_of(placements[vertex.item]);
        int2 end = block + thread < count ? vertices[vertex.next].point : vertex.point;
        Edge edge = clip_edge(cells, box, vertex.point, end);
        uint columns = columns_along(edge);
        edge.item = vertex.item;
        edge.first_piece = min(allocate_together(&storage.heap, heap, columns + rows_between(edge.a.y, edge.b.y)), NO_ROOM);

        // Most edges lie in one column, and their own threads cut them.
        bool has_pieces = columns > 0u;
        uint target_index = has_pieces ? cut_column(output, box, edge, 0u) : NONE;
        touch(cells, starts_run(target_index) ? target_index : NONE);
        if (columns > 1u) {
            edges[thread] = edge;
        }
        uint tasks = pool_tasks(&storage, has_pieces ? columns - 1u : 0u);
        for (uint number = thread; number < tasks; number += THREADS) {
            Task task = pooled_task(&storage, number);
            Edge pooled = edges[task.owner];
            touch(cells, cut_column(output, box_of(placements[pooled.item]), pooled, task.index + 1u));
        }
    }
}
