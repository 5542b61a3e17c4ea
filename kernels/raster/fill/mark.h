// Marks: what a piece adds to the running sum along each row of its tile.

#include "raster/common/work.h"

// A row has a fifth quad. It takes the marks that fall off the tile's right side, which saves a
// test for each, and it spreads the rows over the banks of workgroup memory.
#define ROW_QUADS 5
#define ROW_WORDS (4 * ROW_QUADS)
// Marks for a row that an edge crosses from top to bottom add up to FULL.
#define COVER (FULL / PIXEL)
// From a height times a sum of two widths to a share of FULL.
#define AREA_SHIFT 7
#define SLOPE_BITS 15
#define PIXEL_CENTRE make_int2(PIXEL / 2, PIXEL / 2)
// Every sample has a row and a column of the pixel to itself. The digits, from the right, are the
// columns that `shaders/raster/fill/sample.wgsl` lists.
#define SAMPLES 16
#define COLUMN_DIGITS ((ulong)0xa04c8e52b7d1936f)

// One path's marks in one tile. They are unsigned because their sums may wrap.
typedef struct {
    uint4 rows[TILE][ROW_QUADS];
    // Marks for the running sum down the left side, from which each row's sum starts.
    uint side[TILE];
} Plane;

// The threads that share a piece. Each takes every `size`th step.
typedef struct {
    int member, size;
} Team;

INLINE void add_mark(LOCAL Plane *plane, int word, uint amount) {
    atomic_add((LOCAL uint *)plane->rows + word, amount);
}

INLINE void add_side_mark(LOCAL Plane *plane, int row, uint amount) {
    if (row < TILE) {
        atomic_add(&plane->side[row], amount);
    }
}

INLINE uint slope(int rise, int run) {
    uint divisor = max(run, 1);
    return (((uint)rise << SLOPE_BITS) + divisor / 2u) / divisor;
}

INLINE int along(uint slope, int run) {
    return (slope * (uint)run + (1u << (SLOPE_BITS - 1))) >> SLOPE_BITS;
}

// The tile's winding holds along its top. Below an end on the left side, the contour's part in
// the tiles to the left makes it differ by one.
INLINE bool is_on_side(int2 end) {
    return end.x == 0 && end.y > 0;
}

INLINE int first_pixel_from(int at, int point) {
    return (at + PIXEL - 1 - point) >> SUBPIXEL_BITS;
}

// Marks the winding at one point of each pixel, in steps of `unit`. A point on an edge lies to
// its right, or below it.
INLINE void mark_points(LOCAL Plane *plane, uint2 ends, int2 point, int unit, Team team) {
    int2 start = unpack_xy(ends.x), end = unpack_xy(ends.y);
    if (team.member == 0) {
        add_side_mark(plane, is_on_side(start) ? first_pixel_from(start.y, point.y) : TILE, -unit);
        add_side_mark(plane, is_on_side(end) ? first_pixel_from(end.y, point.y) : TILE, unit);
    }
    int2 top = end.y < start.y ? end : start, bottom = end.y < start.y ? start : end;
    uint x_per_y = slope(magnitude(bottom.x - top.x), bottom.y - top.y);
    int end_row = first_pixel_from(bottom.y, point.y);
    for (int row = first_pixel_from(top.y, point.y) + team.member; row < end_row; row += team.size) {
        int x = top.x + signum(bottom.x - top.x) * along(x_per_y, row * PIXEL + point.y - top.y);
        add_mark(plane, row * ROW_WORDS + first_pixel_from(x, point.x), end.y < start.y ? -unit : unit);
    }
}

INLINE int2 sample_point(int sample) {
    return (2 * make_int2(COLUMN_DIGITS >> (4 * sample) & 15u, sample) + 1) * (PIXEL / (2 * SAMPLES));
}

// Sums of marks are linear, so each word of a plane holds two samples' windings side by side.
INLINE int sample_unit(int sample) {
    return 1 << (sample % 2 * 16);
}

INLINE void mark_sample(LOCAL Plane *planes, uint2 ends, bool is_aliased, int sample) {
    int2 point = is_aliased ? PIXEL_CENTRE : sample_point(sample);
    Team alone = {0, 1};
    mark_points(&planes[sample / 2], ends, point, sample_unit(sample), alone);
}

INLINE void mark_side(LOCAL Plane *plane, int2 end, int winding) {
    if (is_on_side(end)) {
        int above = (end.y & (PIXEL - 1)) * COVER;
        add_side_mark(plane, end.y >> SUBPIXEL_BITS, winding * (FULL - above));
        add_side_mark(plane, (end.y >> SUBPIXEL_BITS) + 1, winding * above);
    }
}

// A line within one pixel gives it the area to the line's right, and the next pixel the rest of
// its height. `margins` is the sum of its ends' distances from the pixel's right side.
INLINE void mark_pixel(LOCAL Plane *plane, int word, int height, int margins, int winding) {
    int area = (height * margins + (1 << (AREA_SHIFT - 1))) >> AREA_SHIFT;
    add_mark(plane, word, winding * area);
    add_mark(plane, word + 1, winding * (height * COVER - area));
}

// Steps from `a` to `b` along the piece's longer axis, here called x. A step then meets at most
// two pixels, so threads stay together whatever the slopes of their pieces.
INLINE void mark_steps(LOCAL Plane *plane, int2 a, int2 b, bool is_steep, int winding, Team team) {
    int rise = magnitude(b.y - a.y), direction = b.y < a.y ? -1 : 1;
    uint y_per_x = slope(rise, b.x - a.x), x_per_y = slope(b.x - a.x, rise);
    int column_words = is_steep ? ROW_WORDS : 1, row_words = is_steep ? 1 : ROW_WORDS;
    for (int column = (a.x >> SUBPIXEL_BITS) + team.member; column * PIXEL < b.x; column += team.size) {
        int far = (column + 1) * PIXEL, left = max(far - PIXEL, a.x), right = min(far, b.x);
        int left_y = a.y + direction * along(y_per_x, left - a.x), right_y = a.y + direction * along(y_per_x, right - a.x);
        int2 low = make_int2(direction < 0 ? right : left, min(left_y, right_y));
        int2 high = make_int2(direction < 0 ? left : right, max(left_y, right_y));
        int row = min(low.y >> SUBPIXEL_BITS, TILE - 1), border = (row + 1) * PIXEL;
        int word = column * column_words + row * row_words;
        if (high.y > border) {
            int x = clamp(a.x + along(x_per_y, magnitude(border - a.y)), left, right);
            mark_pixel(plane, word + row_words, is_steep ? magnitude(high.x - x) : high.y - border,
                       is_steep ? border + 2 * PIXEL - high.y : 2 * far - x - high.x, winding);
            high = make_int2(x, border);
        }
        mark_pixel(plane, word, is_steep ? magnitude(high.x - low.x) : high.y - low.y,
                   is_steep ? 2 * border - low.y - high.y : 2 * far - low.x - high.x, winding);
    }
}

INLINE void mark_areas(LOCAL Plane *plane, uint2 ends, Team team) {
    int2 start = unpack_xy(ends.x), end = unpack_xy(ends.y);
    if (team.member == 0) {
        mark_side(plane, start, -1);
        mark_side(plane, end, 1);
    }
    int winding = signum(end.y - start.y);
    bool is_steep = magnitude(end.y - start.y) > magnitude(end.x - start.x);
    int2 a = is_steep ? swapped(start) : start, b = is_steep ? swapped(end) : end;
    if (winding != 0) {
        mark_steps(plane, b.x < a.x ? b : a, b.x < a.x ? a : b, is_steep, winding, team);
    }
}
