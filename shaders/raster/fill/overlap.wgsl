// Finding the tiles where a path's contours overlap, and mending their coverage by samples.
//
// The signed area is right while the windings within a pixel are only 0 and 1, or only 0 and -1.
// Sums beyond those give away wide overlaps. Narrow ones, such as a hairline that doubles back,
// have two edges that run through one pixel the same way.

#import raster/fill/sample

// Rounding takes no sum this far beyond its range.
const SUM_SLACK = FULL / 64i;
// Samples miss the area beside one or two edges by less than this.
const SAMPLE_SLACK = 0.25;

// For each plane, a word for each column and then for each row. It has a bit for each pixel along
// it and each way in which an edge can cross that pixel's middle.
var<workgroup> crossings: array<array<atomic<u32>, 2u * TILE>, BATCH>;
// What has been seen of each job. With both bits it needs samples.
var<workgroup> evidence: array<atomic<u32>, JOBS>;
const POSITIVE = 1u;
const NEGATIVE = 2u;
const OVERLAP = 3u;

fn mark_crossings(job: u32, ends: vec2u, team: Team) {
    let start = vec2i(unpack_xy(ends.x));
    let end = vec2i(unpack_xy(ends.y));
    let is_steep = abs(end.y - start.y) > abs(end.x - start.x);
    let turned = select(vec4i(start, end), vec4i(start.yx, end.yx), is_steep);
    let is_backwards = turned.z < turned.x;
    let line = select(turned, turned.zwxy, is_backwards);
    let y_per_x = slope(abs(line.w - line.y), line.z - line.x);
    let end_column = first_pixel_from(line.z, PIXEL / 2i);
    for (var column = first_pixel_from(line.x, PIXEL / 2i) + team.member; column < end_column; column += team.size) {
        let y = line.y + sign(line.w - line.y) * along(y_per_x, column * PIXEL + PIXEL / 2i - line.x);
        let bit = select(1u, 1u << TILE, is_backwards) << u32(clamp(y >> SUBPIXEL_BITS, 0i, i32(TILE) - 1i));
        if (atomicOr(&crossings[job % BATCH][select(0u, TILE, is_steep) + u32(column)], bit) & bit) != 0u {
            atomicOr(&evidence[job], OVERLAP);
        }
    }
}

fn clear_crossings(row: u32) {
    atomicStore(&crossings[row / TILE % BATCH][row % TILE], 0u);
    atomicStore(&crossings[row / TILE % BATCH][TILE + row % TILE], 0u);
}

// `range` is the least and the greatest sum in a row.
fn note_sums(job: u32, range: vec2i) {
    let is_beyond = range.x < -FULL - SUM_SLACK || range.y > FULL + SUM_SLACK;
    let signs = select(0u, NEGATIVE, range.x < -SUM_SLACK) | select(0u, POSITIVE, range.y > SUM_SLACK);
    atomicOr(&evidence[job], select(signs, OVERLAP, is_beyond));
}

// What a piece adds to the winding at `point` within each of a thread's pixels.
fn winding_at(start: vec2i, end: vec2i, x_per_y: u32, pixel: vec2u, point: vec2i) -> vec4i {
    let y = i32(pixel.y) * PIXEL + point.y;
    let xs = (i32(pixel.x) + i32(SPACING) * vec4i(0i, 1i, 2i, 3i)) * PIXEL + point.x;
    let top = select(start, end, end.y < start.y);
    let x = top.x + sign(start.x + end.x - 2i * top.x) * along(x_per_y, y - top.y);
    let side = i32(is_on_side(end) && y >= end.y) - i32(is_on_side(start) && y >= start.y);
    return side + select(vec4i(), vec4i(i32(y >= start.y) - i32(y >= end.y)), xs >= vec4i(x));
}

// Keeps a pixel's `area` if its samples give the same when their windings are averaged as when
// each counts for itself. Each thread goes through all the pieces, and so needs no barrier.
fn mend_overlap(job: Job, pixel: vec2u, area: vec4f) -> vec4f {
    var inside = vec4f();
    var total = vec4i();
    for (var first = 0u; first < SAMPLES; first += 4u) {
        let points = array(sample_point(first), sample_point(first + 1u), sample_point(first + 2u), sample_point(first + 3u));
        var windings = array(vec4i(job.winding), vec4i(job.winding), vec4i(job.winding), vec4i(job.winding));
        for (var index = 0u; index < job.pieces; index++) {
            let ends = sorted_pieces[job.first_piece + index];
            let start = vec2i(unpack_xy(ends.x));
            let end = vec2i(unpack_xy(ends.y));
            let x_per_y = slope(abs(end.x - start.x), abs(end.y - start.y));
            windings[0] += winding_at(start, end, x_per_y, pixel, points[0]);
            windings[1] += winding_at(start, end, x_per_y, pixel, points[1]);
            windings[2] += winding_at(start, end, x_per_y, pixel, points[2]);
            windings[3] += winding_at(start, end, x_per_y, pixel, points[3]);
        }
        inside += apply_rule(windings[0] * FULL, job.style) + apply_rule(windings[1] * FULL, job.style);
        inside += apply_rule(windings[2] * FULL, job.style) + apply_rule(windings[3] * FULL, job.style);
        total += windings[0] + windings[1] + windings[2] + windings[3];
    }
    let sampled = inside * (1.0 / f32(SAMPLES));
    let averaged = apply_rule(total * (FULL / i32(SAMPLES)), job.style);
    return select(area, sampled, (sampled != averaged) | (abs(area - averaged) > vec4f(SAMPLE_SLACK)));
}
