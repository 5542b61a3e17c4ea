// A workgroup for each block of a line's rows: keeps those that give the line its look (M4
// decimation).
//
// Consecutive rows in one strip, half a pixel wide, are a run. Its first, highest, lowest and last
// row reach every pixel that the whole run does. Missing rows have a strip of their own.

#import chart/common/columns
#import scan/workgroup

const ROWS_EACH = 4u;
const BLOCK_BITS = 10u;
const BLOCK = 1u << BLOCK_BITS;
const STRIPS_A_PIXEL = 2f;
// Heights are compared in this many steps from the top of the box to its bottom.
const HEIGHT_STEPS = 4e6f;
const GAP_STRIP = 0xffffffffu;

struct DecimateParams {
    columns: Columns,
    // Nothing outside it can show: left, top, right and bottom.
    bounds: vec4f,
}

@group(0) @binding(0) var<uniform> params: DecimateParams;
// A bit for each row, and how many are set in each word.
@group(0) @binding(5) var<storage, read_write> is_kept: array<u32>;
@group(0) @binding(6) var<storage, read_write> counts: array<u32>;

var<workgroup> strips: array<u32, BLOCK>;
// For each run: the height of a row, above that row's place in the block.
var<workgroup> highest: array<atomic<u32>, BLOCK>;
var<workgroup> lowest: array<atomic<u32>, BLOCK>;
var<workgroup> words: array<atomic<u32>, BLOCK / 32u>;

// The strip and the height of a row.
fn classify(row: u32) -> vec2u {
    let position = load_position(min(row, params.columns.rows - 1u));
    if !position.is_shown || row >= params.columns.rows {
        return vec2u(GAP_STRIP, 0u);
    }
    let size = params.bounds.zw - params.bounds.xy;
    let inside = clamp(position.pixels - params.bounds.xy, vec2f(), size);
    return vec2u(inside * vec2f(STRIPS_A_PIXEL, HEIGHT_STEPS / size.y));
}

fn starts_run(place: u32) -> bool {
    return place % BLOCK == 0u || strips[place] != strips[place - 1u];
}

fn decimate_block(thread: u32, first_row: u32) {
    let places = vec4u(ROWS_EACH * thread) + vec4u(0u, 1u, 2u, 3u);
    var keys: array<u32, ROWS_EACH>;
    for (var own = 0u; own < ROWS_EACH; own++) {
        let strip_and_height = classify(first_row + places[own]);
        keys[own] = (strip_and_height.y << BLOCK_BITS) | places[own];
        strips[places[own]] = strip_and_height.x;
        atomicStore(&highest[places[own]], ~0u);
        atomicStore(&lowest[places[own]], 0u);
    }
    if thread < BLOCK / 32u {
        atomicStore(&words[thread], 0u);
    }
    workgroupBarrier();

    let starts = vec4u(vec4(starts_run(places.x), starts_run(places.y), starts_run(places.z), starts_run(places.w)));
    let own_runs = starts + vec4u(0u, starts.xyz) + vec4u(0u, 0u, starts.xy) + vec4u(0u, 0u, 0u, starts.x);
    workgroupBarrier();
    let runs = workgroup_scan(thread, own_runs.w).before + own_runs - 1u;
    for (var own = 0u; own < ROWS_EACH; own++) {
        atomicMin(&highest[runs[own]], keys[own]);
        atomicMax(&lowest[runs[own]], keys[own]);
    }
    workgroupBarrier();

    var bits = 0u;
    for (var own = 0u; own < ROWS_EACH; own++) {
        let is_extreme = keys[own] == atomicLoad(&highest[runs[own]]) || keys[own] == atomicLoad(&lowest[runs[own]]);
        let is_end = starts[own] != 0u || starts_run(places[own] + 1u);
        bits |= u32((is_extreme || is_end) && first_row + places[own] < params.columns.rows) << own;
    }
    atomicOr(&words[places.x / 32u], bits << (places.x % 32u));
    workgroupBarrier();

    if thread < BLOCK / 32u {
        let word = (params.columns.first_row + first_row) / 32u + thread;
        is_kept[word] = atomicLoad(&words[thread]);
        counts[word] = countOneBits(atomicLoad(&words[thread]));
    }
}

@compute @workgroup_size(THREADS)
fn main(
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
) {
    for (var first = group.x * BLOCK; first < params.columns.rows; first += groups.x * BLOCK) {
        decimate_block(thread, first);
    }
}
