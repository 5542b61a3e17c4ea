// Marks: what a piece adds to the running sum along each row of its tile.

#import raster/common/work

// Marks for a row that an edge crosses from top to bottom add up to FULL.
const COVER = FULL / PIXEL;
// From a height times a sum of two widths to a share of FULL.
const AREA_SHIFT = 7u;
const SLOPE_BITS = 15u;

// A plane holds one path's marks. Each row has a spare word, which takes the marks that fall off
// the tile's right side, and spreads the rows over the banks of workgroup memory. The arrays are
// nested because every index is checked, which costs nothing for a constant one.
var<workgroup> marks: array<array<atomic<i32>, TILE + 1u>, PLANES * TILE>;
// Marks for the running sum down each plane's left side, from which each row's sum starts.
var<workgroup> side_marks: array<array<atomic<i32>, TILE>, PLANES>;

fn add_side_mark(plane: u32, row: i32, amount: i32) {
    if row < i32(TILE) {
        atomicAdd(&side_marks[plane][row], amount);
    }
}

fn slope(rise: i32, run: i32) -> u32 {
    let divisor = u32(max(run, 1i));
    return ((u32(rise) << SLOPE_BITS) + divisor / 2u) / divisor;
}

fn along(slope: u32, run: i32) -> i32 {
    return i32((slope * u32(run) + (1u << (SLOPE_BITS - 1u))) >> SLOPE_BITS);
}

// The threads that share a piece. Each takes every `size`th step.
struct Team {
    member: i32,
    size: i32,
}

// The tile's winding holds along its top. Below an end on the left side, the contour's part in
// the tiles to the left makes it differ by one.
fn is_on_side(end: vec2i) -> bool {
    return end.x == 0i && end.y > 0i;
}

fn first_pixel_from(at: i32, point: i32) -> i32 {
    return (at + PIXEL - 1i - point) >> SUBPIXEL_BITS;
}

// Marks the winding at one point of each pixel, in steps of `unit`. A point on an edge lies to
// its right, or below it.
fn mark_points(plane: u32, ends: vec2u, point: vec2i, unit: i32, team: Team) {
    let start = vec2i(unpack_xy(ends.x));
    let end = vec2i(unpack_xy(ends.y));
    if team.member == 0i {
        add_side_mark(plane, select(i32(TILE), first_pixel_from(start.y, point.y), is_on_side(start)), -unit);
        add_side_mark(plane, select(i32(TILE), first_pixel_from(end.y, point.y), is_on_side(end)), unit);
    }
    let top = select(start, end, end.y < start.y);
    let bottom = select(end, start, end.y < start.y);
    let x_per_y = slope(abs(bottom.x - top.x), bottom.y - top.y);
    let end_row = first_pixel_from(bottom.y, point.y);
    for (var row = first_pixel_from(top.y, point.y) + team.member; row < end_row; row += team.size) {
        let x = top.x + sign(bottom.x - top.x) * along(x_per_y, row * PIXEL + point.y - top.y);
        atomicAdd(&marks[plane * TILE + u32(row)][first_pixel_from(x, point.x)], sign(end.y - start.y) * unit);
    }
}

fn mark_side(plane: u32, end: vec2i, winding: i32) {
    if is_on_side(end) {
        let above = (end.y & (PIXEL - 1i)) * COVER;
        add_side_mark(plane, end.y >> SUBPIXEL_BITS, winding * (FULL - above));
        add_side_mark(plane, (end.y >> SUBPIXEL_BITS) + 1i, winding * above);
    }
}

// A line within one pixel gives it the area to the line's right, and the next pixel the rest of
// its height. It runs from `low` to `high` in y, and `turned` has x and y swapped if the piece is steep.
fn mark_pixel(plane: u32, turned: vec2i, low: vec2i, high: vec2i, is_steep: bool, winding: i32) {
    let margins = 2i * PIXEL * (turned + 1i) - low - high;
    let height = select(high.y - low.y, abs(high.x - low.x), is_steep);
    let area = (height * select(margins.x, margins.y, is_steep) + (1i << (AREA_SHIFT - 1u))) >> AREA_SHIFT;
    let pixel = vec2u(select(turned, turned.yx, is_steep));
    let row = &marks[plane * TILE + pixel.y];
    atomicAdd(&(*row)[pixel.x], winding * area);
    atomicAdd(&(*row)[pixel.x + 1u], winding * (height * COVER - area));
}

// Steps from `a` to `b` along the piece's longer axis, here called x. A step then meets at most
// two pixels, so threads stay together whatever the slopes of their pieces.
fn mark_steps(plane: u32, a: vec2i, b: vec2i, is_steep: bool, winding: i32, team: Team) {
    let is_falling = b.y < a.y;
    let y_per_x = slope(abs(b.y - a.y), b.x - a.x);
    let x_per_y = slope(b.x - a.x, abs(b.y - a.y));

    for (var column = (a.x >> SUBPIXEL_BITS) + team.member; column * PIXEL < b.x; column += team.size) {
        let sides = vec2i(max(column * PIXEL, a.x), min((column + 1i) * PIXEL, b.x));
        let ys = a.y + select(1i, -1i, is_falling) * vec2i(along(y_per_x, sides.x - a.x), along(y_per_x, sides.y - a.x));
        let low = vec2i(select(sides.x, sides.y, is_falling), min(ys.x, ys.y));
        var high = vec2i(select(sides.y, sides.x, is_falling), max(ys.x, ys.y));
        let row = min(low.y >> SUBPIXEL_BITS, i32(TILE) - 1i);
        let border = (row + 1i) * PIXEL;
        if high.y > border {
            let middle = vec2i(clamp(a.x + along(x_per_y, abs(border - a.y)), sides.x, sides.y), border);
            mark_pixel(plane, vec2i(column, row + 1i), middle, high, is_steep, winding);
            high = middle;
        }
        mark_pixel(plane, vec2i(column, row), low, high, is_steep, winding);
    }
}

fn mark_areas(plane: u32, ends: vec2u, team: Team) {
    let start = vec2i(unpack_xy(ends.x));
    let end = vec2i(unpack_xy(ends.y));
    if team.member == 0i {
        mark_side(plane, start, -1i);
        mark_side(plane, end, 1i);
    }
    let is_steep = abs(end.y - start.y) > abs(end.x - start.x);
    let turned = select(vec4i(start, end), vec4i(start.yx, end.yx), is_steep);
    let line = select(turned, turned.zwxy, turned.z < turned.x);
    if start.y != end.y {
        mark_steps(plane, line.xy, line.zw, is_steep, select(1i, -1i, end.y < start.y), team);
    }
}
