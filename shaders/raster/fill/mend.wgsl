// Sampling a path whose contours overlap. Each thread goes through all its pieces, and so needs
// no barrier. `cover` takes the paths for which that would be slow.

#import raster/fill/overlap

// What a piece adds to the winding at `point` within each of a thread's pixels.
fn winding_at(start: vec2i, end: vec2i, x_per_y: u32, pixel: vec2u, point: vec2i) -> vec4i {
    let y = i32(pixel.y) * PIXEL + point.y;
    let xs = (i32(pixel.x) + i32(SPACING) * vec4i(0i, 1i, 2i, 3i)) * PIXEL + point.x;
    let top = select(start, end, end.y < start.y);
    let x = top.x + sign(start.x + end.x - 2i * top.x) * along(x_per_y, y - top.y);
    let side = i32(is_on_side(end) && y >= end.y) - i32(is_on_side(start) && y >= start.y);
    return side + select(vec4i(), vec4i(i32(y >= start.y) - i32(y >= end.y)), xs >= vec4i(x));
}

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
    return mended(area, inside, total, job.style);
}
