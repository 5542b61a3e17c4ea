// A workgroup for each long pair, in the modes that take samples: works out the coverage that
// `fill` would, with the pieces shared among its threads, and puts it in their place.

#import raster/common/grid
#import raster/common/loops
#import raster/fill/overlap
#import raster/fill/side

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

var<workgroup> pair_count: u32;

fn mark_all_areas(thread: u32, pair: Pair) {
    for (var index = thread; index < select(pair.pieces, 0u, IS_SAMPLED != 0u); index += THREADS) {
        let ends = sorted_pieces[pair.first_piece + index];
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

fn mark_all_samples(thread: u32, pair: Pair) {
    for (var index = thread; index < pair.pieces; index += THREADS) {
        mark_sample_lines(sorted_pieces[pair.first_piece + index]);
    }
}

// Replaces the marks of some rows by their running sums. Every thread must call this together.
fn sum_rows(thread: u32, first_row: u32, rows: u32) {
    let row = first_row + thread % rows;
    let side = sum_side(row);
    if thread < rows {
        let sums = sum_row(row, side);
        store_words(row, quad(0u), sums[0]);
        store_words(row, quad(1u), sums[1]);
        store_words(row, quad(2u), sums[2]);
        store_words(row, quad(3u), sums[3]);
    }
}

fn sums_at(plane: u32, pixel: vec2u) -> vec4i {
    return load_words(plane * TILE + pixel.y, pixel.x + SPACING * quad(0u));
}

fn note_areas(areas: vec4i) {
    note_sums(0u, vec2i(min(min(areas.x, areas.y), min(areas.z, areas.w)), max(max(areas.x, areas.y), max(areas.z, areas.w))));
}

fn needs_samples() -> bool {
    return IS_SAMPLED != 0u || atomicLoad(&evidence[0]) == OVERLAP;
}

fn coverage_at(pixel: vec2u, winding: i32, style: u32) -> vec4f {
    var inside = vec4f();
    var windings = vec4i();
    for (var plane = 0u; plane < AREAS; plane++) {
        let both = sums_at(plane, pixel);
        let low = (both << vec4u(16u)) >> vec4u(16u);
        let high = (both - low) >> vec4u(16u);
        inside += apply_rule((low + winding) * FULL, style) + apply_rule((high + winding) * FULL, style);
        windings += low + high + 2i * winding;
    }
    if IS_SAMPLED != 0u {
        return inside * (1.0 / f32(SAMPLES));
    }
    let area = apply_rule(sums_at(AREAS, pixel) + winding * FULL, style);
    return select(area, mended(area, inside, windings, style), needs_samples());
}

// Every thread must call this together.
fn cover(thread: u32, long_pair: LongPair) {
    let pair = pairs[long_pair.pair];
    let has_pixels = thread < TILE * SPACING;
    if thread < PLANES * TILE {
        clear_row(thread);
        clear_crossings(thread);
        atomicStore(&evidence[0], 0u);
    }
    workgroupBarrier();
    mark_all_areas(thread, pair);
    workgroupBarrier();
    sum_rows(thread, AREAS * TILE, TILE);
    workgroupBarrier();
    if has_pixels {
        note_areas(sums_at(AREAS, pixel_of(thread)) + pair.winding * FULL);
    }
    workgroupBarrier();
    if needs_samples() {
        mark_all_samples(thread, pair);
    }
    // The pieces have been read before any is overwritten.
    storageBarrier();
    workgroupBarrier();
    sum_rows(thread, 0u, AREAS * TILE);
    workgroupBarrier();
    if has_pixels {
        let bits = bitcast<vec4u>(coverage_at(pixel_of(thread), pair.winding, long_pair.style));
        sorted_pieces[pair.first_piece + 2u * thread] = bits.xy;
        sorted_pieces[pair.first_piece + 2u * thread + 1u] = bits.zw;
    }
    if thread == 0u {
        pairs[long_pair.pair] = Pair(pair.first_piece, 0u, 0i, COVERED);
    }
    workgroupBarrier();
}

@compute @workgroup_size(THREADS)
fn main(
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
) {
    if thread == 0u {
        pair_count = select(0u, atomicLoad(&counters[LONG_PAIRS]), atomicLoad(&counters[FAULTS]) == 0u);
    }
    let count = workgroupUniformLoad(&pair_count);
    for (var index = group.x; index < count; index += groups.x) {
        cover(thread, long_pairs[index]);
    }
    if has_cut_loops_short() {
        atomicOr(&counters[FAULTS], LOOP_CUT_SHORT);
    }
}
