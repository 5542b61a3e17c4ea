// A thread for each segment of a line, three times over with a prefix sum between: it measures the
// segment, counts the positions of its dashes, and writes them. Only what lies in the box is
// dashed, so the work is bounded however long the line is.

#import chart/common/polyline
#import raster/common/clip
#import raster/common/grid

const MEASURE = 0u;
const COUNT = 1u;
const WRITE = 2u;
const PHASE = 0u;
// Lengths are integers, with this many steps to a pixel, so that their sums are exact.
const STEPS = 256f;
const GAP = vec2u(0x7fc00000u);

struct Params {
    bounds: vec4f,
    rows: u32,
    period: u32,
    padding: vec2u,
}

@group(0) @binding(0) var<uniform> params: Params;
// The lengths of dashes and gaps in turn.
@group(0) @binding(2) var<storage> pattern: array<u32>;
// How far along the line each segment starts, and where its positions go.
@group(0) @binding(3) var<storage> distances: array<u32>;
@group(0) @binding(4) var<storage> slots: array<u32>;
@group(0) @binding(5) var<storage, read_write> amounts: array<u32>;
@group(0) @binding(6) var<storage, read_write> positions: array<vec2u>;

var<private> slot: u32;

fn emit(bits: vec2u) {
    if PHASE == WRITE {
        positions[slot] = bits;
    }
    slot++;
}

fn dash(row: u32, segment: Clipped, steps: u32) {
    var part = 0u;
    var into_part = distances[row] % params.period;
    while into_part >= pattern[part] {
        into_part -= pattern[part];
        part++;
    }
    if !has_point(row - 1u) || any(segment.start != point_at(row)) {
        emit(GAP);
        if part % 2u == 0u {
            emit(bitcast<vec2u>(segment.start));
        }
    }
    var into_period = distances[row] % params.period - into_part;
    var along = pattern[part] - into_part;
    for (; along <= steps; along += pattern[part]) {
        emit(bitcast<vec2u>(mix(segment.start, segment.end, f32(along) / f32(steps))));
        if part % 2u == 0u {
            emit(GAP);
        }
        into_period = (into_period + pattern[part]) % params.period;
        part = select(part + 1u, 0u, into_period == 0u);
    }
    // A dash that begins right at the end has that position already.
    if part % 2u == 0u && along - steps != pattern[part] {
        emit(bitcast<vec2u>(segment.end));
    }
}

@compute @workgroup_size(THREADS)
fn main(
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
) {
    for (var row = first_block(group) + thread; row < params.rows; row += stride(groups)) {
        var segment = Clipped();
        if has_point(row) && has_point(row + 1u) {
            segment = clip_line(point_at(row), point_at(row + 1u), params.bounds);
        }
        if PHASE == MEASURE {
            amounts[row] = select(0u, u32(STEPS * distance(segment.start, segment.end) + 0.5), segment.is_visible);
            continue;
        }
        slot = select(0u, slots[row], PHASE == WRITE);
        // Each phase may round differently, so the measured length decides how many there are.
        if segment.is_visible {
            dash(row, segment, distances[row + 1u] - distances[row]);
        }
        if PHASE == COUNT {
            amounts[row] = slot;
        }
    }
}
