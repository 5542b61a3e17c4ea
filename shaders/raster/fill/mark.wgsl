// Marks: what a piece adds to the running sum along each row of its tile.

#import raster/common/work

// A plane holds one path's marks, column by column. Padding the columns spreads both the marking
// and the reading threads over the banks of workgroup memory.
const COLUMN = TILE + 2u;
const PLANE = TILE * COLUMN;
// Marks for a row that an edge crosses from top to bottom add up to FULL.
const COVER = FULL / PIXEL;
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

// How much of a row lies below `y`. Without anti-aliasing, all of it if its centre does.
fn row_below(row: i32, y: i32, is_aliased: bool) -> i32 {
    let height = clamp((row + 1i) * PIXEL - y, 0i, PIXEL);
    return select(height, select(0i, PIXEL, height >= PIXEL / 2i), is_aliased);
}

// Marks the part of a piece within one row: each pixel gets the area to the right of the piece,
// and the next pixel gets the rest of the height.
fn mark_row(plane: u32, row: i32, left: i32, right: i32, height: i32, y_per_x: u32, sign: i32) {
    var column = min(left >> PIXEL_BITS, i32(TILE) - 1i);
    var x = left;
    var climbed = 0i;
    var rest = 0i;
    loop {
        let border = (column + 1i) * PIXEL;
        let is_last = right <= border;
        let next_x = min(right, border);
        let next_climbed = select(min(along(y_per_x, border - left), height), height, is_last);
        let rise = next_climbed - climbed;
        let area = (rise * (2i * border - x - next_x) + PIXEL / COVER) / (2i * PIXEL / COVER);
        add_mark(plane, column, row, sign * (area + rest));
        rest = rise * COVER - area;
        x = next_x;
        climbed = next_climbed;
        column++;
        if is_last {
            break;
        }
    }
    add_mark(plane, column, row, sign * rest);
}

// Marks every `team`th row of a piece, from its `member`th on.
fn mark_piece(plane: u32, ends: vec2u, is_aliased: bool, member: i32, team: i32) {
    let start = vec2i(unpack_xy(ends.x));
    let end = vec2i(unpack_xy(ends.y));
    let is_upward = end.y < start.y;
    let sign = select(1i, -1i, is_upward);
    let top = select(start, end, is_upward);
    let bottom = select(end, start, is_upward);
    let width = abs(bottom.x - top.x);
    let x_sign = select(1i, -1i, bottom.x < top.x);
    let x_per_y = slope(width, bottom.y - top.y);
    let y_per_x = slope(bottom.y - top.y, width);

    // The tile's winding holds at its top. Below an end on the left side, the contour's part in
    // the tiles to the left makes it differ by one.
    let enters_at = select(SPAN, start.y, start.x == 0i && start.y > 0i);
    let leaves_at = select(SPAN, end.y, end.x == 0i && end.y > 0i);
    let crosses_side = min(enters_at, leaves_at) < SPAN;
    let last_y = select(bottom.y, SPAN, crosses_side);

    for (var row = (top.y >> PIXEL_BITS) + member; row * PIXEL < last_y; row += team) {
        if crosses_side {
            let change = row_below(row, leaves_at, is_aliased) - row_below(row, enters_at, is_aliased);
            add_mark(plane, 0i, row, change * COVER);
        }
        let height = row_below(row, top.y, is_aliased) - row_below(row, bottom.y, is_aliased);
        if height == 0i {
            continue;
        }
        if is_aliased {
            let x = top.x + x_sign * min(along(x_per_y, row * PIXEL + PIXEL / 2i - top.y), width);
            add_mark(plane, (x + PIXEL / 2i - 1i) >> PIXEL_BITS, row, sign * FULL);
            continue;
        }
        let down = max(row * PIXEL - top.y, 0i);
        let upper = top.x + x_sign * min(along(x_per_y, down), width);
        let is_last = top.y + down + height == bottom.y;
        let lower = select(top.x + x_sign * min(along(x_per_y, down + height), width), bottom.x, is_last);
        mark_row(plane, row, min(upper, lower), max(upper, lower), height, y_per_x, sign);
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
