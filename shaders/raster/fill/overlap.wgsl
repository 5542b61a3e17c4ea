// Finding the tiles where a path's contours overlap, and mending their coverage by samples.
//
// The signed area is right while the windings within a pixel are only 0 and 1, or only 0 and -1.
// Sums beyond those give away wide overlaps. Narrow ones, such as a hairline that doubles back,
// have two edges that run through one pixel the same way.

#import raster/fill/scan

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

// Keeps a pixel's `area` if its samples give the same when their windings are averaged as when
// each counts for itself. `inside` is the sum of the second kind, and `windings` that of the first.
fn mended(area: vec4f, inside: vec4f, windings: vec4i, style: u32) -> vec4f {
    let sampled = inside * (1.0 / f32(SAMPLES));
    let averaged = apply_rule(windings * (FULL / i32(SAMPLES)), style);
    return select(area, sampled, (sampled != averaged) | (abs(area - averaged) > vec4f(SAMPLE_SLACK)));
}
