// What `premark` and `cover` share: a whole workgroup marks the pieces of one pair.

#import raster/common/grid
#import raster/common/loops
#import raster/fill/overlap

@group(0) @binding(1) var<storage, read_write> counters: array<atomic<u32>, 2u * COUNTERS>;
@group(0) @binding(2) var<storage> long_pairs: array<LongPair>;
@group(0) @binding(3) var<storage, read_write> pairs: array<Pair>;
@group(0) @binding(4) var<storage, read_write> sorted_pieces: array<vec2u>;

// Whether all coverage comes from samples, and not only that where contours overlap.
const IS_SAMPLED = 0u;
// It has one path at a time, with a plane for each two samples and then one for areas.
const BATCH = 1u;
const JOBS = 1u;
const AREAS = SAMPLES / 2u;
const PLANES = AREAS + 1u;
const ROWS = PLANES * TILE;

var<workgroup> pair_count: u32;

// Every thread must call this together.
fn count_long_pairs(thread: u32) -> u32 {
    if thread == 0u {
        pair_count = select(0u, atomicLoad(&counters[LONG_PAIRS]), atomicLoad(&counters[FAULTS]) == 0u);
    }
    return workgroupUniformLoad(&pair_count);
}

fn clear_planes(thread: u32) {
    if thread < ROWS {
        clear_row(thread);
        clear_crossings(thread);
        atomicStore(&evidence[0], 0u);
    }
}

fn mark_all_areas(thread: u32, first: u32, pieces: u32) {
    for (var index = thread; index < select(pieces, 0u, IS_SAMPLED != 0u); index += THREADS) {
        let ends = sorted_pieces[first + index];
        mark_areas(AREAS, ends, Team(0i, 1i));
        mark_crossings(0u, ends, Team(0i, 1i));
    }
}

// The samples of a tile lie on evenly spaced lines, SAMPLES to a row of pixels.
const LINE_SPACING = PIXEL / i32(SAMPLES);

fn first_line_from(y: i32) -> u32 {
    return u32(y + LINE_SPACING / 2i - 1i) / u32(LINE_SPACING);
}

fn mark_sample_sides(end: vec2i, winding: i32) {
    let first = first_line_from(end.y);
    for (var line = first; line < first + select(0u, SAMPLES, is_on_side(end)); line++) {
        add_side_mark(line % SAMPLES / 2u, i32(line / SAMPLES), winding * sample_unit(line));
    }
}

// What `mark_points` does for each sample, a line at a time.
fn mark_sample_lines(ends: vec2u) {
    let start = vec2i(unpack_xy(ends.x));
    let end = vec2i(unpack_xy(ends.y));
    mark_sample_sides(start, -1i);
    mark_sample_sides(end, 1i);
    let top = select(start, end, end.y < start.y);
    let bottom = select(end, start, end.y < start.y);
    let x_per_y = slope(abs(bottom.x - top.x), bottom.y - top.y);
    for (var line = first_line_from(top.y); line < first_line_from(bottom.y); line++) {
        let x = top.x + sign(bottom.x - top.x) * along(x_per_y, i32(line) * LINE_SPACING + LINE_SPACING / 2i - top.y);
        let column = first_pixel_from(x, sample_point(line % SAMPLES).x);
        atomicAdd(&marks[line % SAMPLES / 2u * TILE + line / SAMPLES][column], sign(end.y - start.y) * sample_unit(line));
    }
}

fn mark_all_samples(thread: u32, first: u32, pieces: u32) {
    for (var index = thread; index < pieces; index += THREADS) {
        mark_sample_lines(sorted_pieces[first + index]);
    }
}

// Puts a row's marks in the place of a part's pieces. The first rows take the crossings with them,
// and the others the evidence.
fn save_row(row: u32, first: u32) {
    for (var x = 0u; x < TILE; x += 2u) {
        sorted_pieces[first + x / 2u * ROWS + row] = bitcast<vec2u>(vec2(atomicLoad(&marks[row][x]), atomicLoad(&marks[row][x + 1u])));
    }
    let bits = select(atomicLoad(&evidence[0]), atomicLoad(&crossings[0][row % (2u * TILE)]), row < 2u * TILE);
    sorted_pieces[first + TILE / 2u * ROWS + row] = vec2(bitcast<u32>(atomicLoad(&side_marks[row / TILE][row % TILE])), bits);
}

// Adds what `save_row` put there.
fn add_saved_row(row: u32, first: u32) {
    for (var x = 0u; x < TILE; x += 2u) {
        let saved = bitcast<vec2i>(sorted_pieces[first + x / 2u * ROWS + row]);
        atomicAdd(&marks[row][x], saved.x);
        atomicAdd(&marks[row][x + 1u], saved.y);
    }
    let saved = sorted_pieces[first + TILE / 2u * ROWS + row];
    atomicAdd(&side_marks[row / TILE][row % TILE], bitcast<i32>(saved.x));
    if row >= 2u * TILE {
        atomicOr(&evidence[0], saved.y);
    } else if (atomicOr(&crossings[0][row], saved.y) & saved.y) != 0u {
        atomicOr(&evidence[0], OVERLAP);
    }
}
