// Marks: what a piece adds to the running sum along each row of its tile.

#import raster/common/work

// A plane holds one path's marks, column by column. Padding the columns spreads both the marking
// and the reading threads over the banks of workgroup memory.
const COLUMN = TILE + 2u;
const PLANE = TILE * COLUMN;
// Marks for a row that an edge crosses from top to bottom add up to FULL.
const COVER = FULL / PIXEL;
// From a height times a sum of two widths to a share of FULL.
const AREA_SHIFT = 7u;
const SLOPE_BITS = 15u;

var<workgroup> marks: array<atomic<i32>, PLANES * PLANE>;

fn mark_index(plane: u32, x: u32, y: u32) -> u32 {
    return plane * PLANE + x * COLUMN + y;
}

fn add_mark(plane: u32, x: i32, row: i32, amount: i32) {
    if x < i32(TILE) {
        atomicAdd(&marks[mark_index(plane, u32(x), u32(row))], amount);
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
// the tiles to the left makes it differ by one. These are the heights of such a start and end.
fn side_crossings(start: vec2i, end: vec2i) -> vec2i {
    let heights = vec2i(start.y, end.y);
    return select(vec2i(SPAN), heights, (vec2i(start.x, end.x) == vec2i()) & (heights > vec2i()));
}

fn mark_left_side(plane: u32, crossings: vec2i, team: Team) {
    for (var row = (min(crossings.x, crossings.y) >> PIXEL_BITS) + team.member; row < i32(TILE); row += team.size) {
        let below = clamp((row + 1i) * PIXEL - crossings, vec2i(), vec2i(PIXEL));
        add_mark(plane, 0i, row, (below.y - below.x) * COVER);
    }
}

// Marks the winding at one point of each pixel, in steps of `unit`. A point on an edge lies to
// its right, or below it.
fn mark_points(plane: u32, ends: vec2u, point: vec2i, unit: i32, team: Team) {
    let start = vec2i(unpack_xy(ends.x));
    let end = vec2i(unpack_xy(ends.y));
    let crossings = side_crossings(start, end);
    let top = select(start, end, end.y < start.y);
    let bottom = select(end, start, end.y < start.y);
    let x_per_y = slope(abs(bottom.x - top.x), bottom.y - top.y);
    let last_y = select(bottom.y, SPAN, crossings.x != crossings.y);
    let first_row = (top.y + PIXEL - 1i - point.y) >> PIXEL_BITS;
    for (var row = first_row + team.member; row * PIXEL + point.y < last_y; row += team.size) {
        let y = row * PIXEL + point.y;
        add_mark(plane, 0i, row, (i32(y >= crossings.y) - i32(y >= crossings.x)) * unit);
        if y < bottom.y {
            let x = top.x + sign(bottom.x - top.x) * along(x_per_y, y - top.y);
            add_mark(plane, (x + PIXEL - 1i - point.x) >> PIXEL_BITS, row, sign(end.y - start.y) * unit);
        }
    }
}

// A line within one pixel gives it the area to the line's right, and the next pixel the rest of
// its height. `turned` has x and y swapped if the piece is steep.
fn mark_pixel(plane: u32, turned_pixel: vec2i, turned_line: vec4i, is_steep: bool, winding: i32) {
    let pixel = select(turned_pixel, turned_pixel.yx, is_steep);
    let line = select(turned_line, turned_line.yxwz, is_steep);
    let height = abs(line.w - line.y);
    let area = (height * (2i * (pixel.x + 1i) * PIXEL - line.x - line.z) + (1i << (AREA_SHIFT - 1u))) >> AREA_SHIFT;
    add_mark(plane, pixel.x, pixel.y, winding * area);
    add_mark(plane, pixel.x + 1i, pixel.y, winding * (height * COVER - area));
}

// Steps along the piece's longer axis, here called x. A step then meets at most two pixels, so
// threads stay together whatever the slopes of their pieces.
fn mark_areas(plane: u32, top: vec2i, bottom: vec2i, winding: i32, team: Team) {
    let is_steep = bottom.y - top.y > abs(bottom.x - top.x);
    let level = select(vec4i(top, bottom), vec4i(bottom, top), bottom.x < top.x);
    let line = select(level, vec4i(top.yx, bottom.yx), is_steep);
    let is_falling = line.w < line.y;
    let y_per_x = slope(abs(line.w - line.y), line.z - line.x);
    let x_per_y = slope(line.z - line.x, abs(line.w - line.y));

    for (var column = (line.x >> PIXEL_BITS) + team.member; column * PIXEL < line.z; column += team.size) {
        let sides = vec2i(max(column * PIXEL, line.x), min((column + 1i) * PIXEL, line.z));
        let rises = vec2i(along(y_per_x, sides.x - line.x), along(y_per_x, sides.y - line.x));
        let xs = select(sides, sides.yx, is_falling);
        let ys = line.y + select(rises, -rises.yx, is_falling);
        let row = min(ys.x >> PIXEL_BITS, i32(TILE) - 1i);
        let border = (row + 1i) * PIXEL;
        var middle = vec2i(xs.y, ys.y);
        if ys.y > border {
            middle = vec2i(clamp(line.x + along(x_per_y, abs(border - line.y)), sides.x, sides.y), border);
            mark_pixel(plane, vec2i(column, row + 1i), vec4i(middle, xs.y, ys.y), is_steep, winding);
        }
        mark_pixel(plane, vec2i(column, row), vec4i(xs.x, ys.x, middle), is_steep, winding);
    }
}

fn mark_piece(plane: u32, ends: vec2u, is_aliased: bool, team: Team) {
    if is_aliased {
        mark_points(plane, ends, vec2i(PIXEL / 2i), FULL, team);
        return;
    }
    let start = vec2i(unpack_xy(ends.x));
    let end = vec2i(unpack_xy(ends.y));
    mark_left_side(plane, side_crossings(start, end), team);
    let winding = sign(end.y - start.y);
    if winding != 0i {
        mark_areas(plane, select(start, end, winding < 0i), select(end, start, winding < 0i), winding, team);
    }
}

// Reads the marks of four pixels in a row, and leaves zeros for the next batch.
fn take_marks(plane: u32, pixel: vec2u) -> vec4i {
    let first = mark_index(plane, pixel.x, pixel.y);
    let taken = vec4i(
        atomicLoad(&marks[first]),
        atomicLoad(&marks[first + COLUMN]),
        atomicLoad(&marks[first + 2u * COLUMN]),
        atomicLoad(&marks[first + 3u * COLUMN]),
    );
    clear_marks(plane, pixel);
    return taken;
}

fn clear_marks(plane: u32, pixel: vec2u) {
    for (var x = 0u; x < 4u; x++) {
        atomicStore(&marks[mark_index(plane, pixel.x + x, pixel.y)], 0i);
    }
}
