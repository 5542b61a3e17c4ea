// The method of 2018: `mark` and then `fill` are launched for each path. Positions, areas and
// covers are 16.16 fixed point. A pixel's mark is its cover times 2^32 plus its area.

#ifdef __OPENCL_VERSION__
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#define add_mark atom_add
#else
#define add_mark atomicAdd
#endif

#define ONE 65536

// `Path` in paths.rs explains the fields.
typedef struct {
    float4 color;
    int left, top, right, bottom;
    uint first_edge, edges, even_odd, frame_width;
} Path;

INLINE int scaled(int value, int part, int whole) {
    return (int)(((ulong)value * (ulong)part + (ulong)(whole / 2)) / (ulong)whole);
}

// The y of an edge from left to right at `x`.
INLINE int y_at(int4 edge, int x) {
    int rise = scaled(abs(edge.w - edge.y), x - edge.x, edge.z - edge.x);
    return edge.w < edge.y ? edge.y - rise : edge.y + rise;
}

// How much of the width of a line from `top` to `bottom` lies above `y`.
INLINE int width_above(int width, int top, int bottom, int y) {
    return y <= top ? 0 : y >= bottom ? width : scaled(width, y - top, bottom - top);
}

// A thread for each edge walks the pixels that it crosses. Each gets the area below the edge, and
// the edge's width as its cover.
#define ENTRY mark
KERNEL(THREADS)(Path path, const GLOBAL int4 *edges, GLOBAL ulong *marks) {
    if (global_index() >= path.edges) {
        return;
    }
    int4 edge = edges[path.first_edge + global_index()];
    int winding = edge.x < edge.z ? 1 : -1;
    edge = edge.x < edge.z ? edge : make_int4(edge.z, edge.w, edge.x, edge.y);
    for (int column = max(edge.x >> 16, path.left); column < path.right && column * ONE < edge.z; column++) {
        int left = max(edge.x, column * ONE), right = min(edge.z, (column + 1) * ONE);
        int left_y = y_at(edge, left), right_y = y_at(edge, right), top = min(left_y, right_y), bottom = max(left_y, right_y);
        int first_row = max(top >> 16, path.top), last_row = min(max(bottom >> 16, first_row), path.bottom - 1);
        // What lies above the frame covers its first row whole.
        int done = width_above(right - left, top, bottom, first_row * ONE), above = done;
        for (int row = first_row; row <= last_row; row++) {
            int y = row * ONE, width = width_above(right - left, top, bottom, y + ONE) - done;
            int area = scaled(width, 2 * ONE - clamp(top - y, 0, ONE) - clamp(bottom - y, 0, ONE), 2 * ONE);
            ulong mark = ((ulong)(width + above) << 32) + (ulong)(area + above);
            add_mark(&marks[row * path.frame_width + column], winding > 0 ? mark : 0u - mark);
            done += width;
            above = 0;
        }
    }
}
#undef ENTRY

// A thread for each column of the path's bounds sums the covers on its way down, blends, and
// leaves no marks behind.
#define ENTRY fill
KERNEL(THREADS)(Path path, GLOBAL ulong *restrict marks, GLOBAL float4 *restrict pixels) {
    int column = path.left + global_index(), covers = 0;
    for (int row = path.top; row < path.bottom && column < path.right; row++) {
        uint at = row * path.frame_width + column;
        ulong mark = marks[at];
        int area = (int)mark, sum = covers + area;
        // A negative area has borrowed from the cover.
        covers += (int)(mark >> 32) + (area < 0);
        int covered = min((int)abs(path.even_odd ? ((sum + ONE) & (2 * ONE - 1)) - ONE : sum), ONE);
        if (mark != 0u) {
            marks[at] = 0u;
        }
        if (covered != 0) {
            float4 source = path.color * ((float)covered / ONE);
            pixels[at] = source + pixels[at] * (1.0f - source.w);
        }
    }
}
#undef ENTRY

// A thread for each pixel.
#define ENTRY whiten
KERNEL(THREADS)(GLOBAL float4 *pixels) {
    pixels[global_index()] = make_float4(1.0f, 1.0f, 1.0f, 1.0f);
}
