// Area resize in one pass. A workgroup makes a run of pixels in each row of a band. For each row
// its threads add up the source columns, a chunk at a time, and then each adds its own span of those.

#import tensor/input
#import tensor/output

const THREADS = 256u;
const CHUNK = 1024u;
// Only the C kernel has a form that loads four samples at once.
const READS_QUADS = 0u;

// In elements. Negative strides wrap around.
struct ResizeParams {
    // Of the source: two axes of planes, y and x.
    strides: vec4u,
    // How long a source pixel is, and an output one, in units that make both whole.
    cell: vec2u,
    window: vec2u,
    // Powers of two that scale the weights of floats, so that no sum overflows.
    unit: vec2f,
    input_first: u32,
    output_first: u32,
    // The channels of a pixel, if they are interleaved.
    lane_stride: u32,
    lanes: u32,
    inner_planes: u32,
    // The pixels to make of each plane. They are packed.
    width: u32,
    first_row: u32,
    rows: u32,
    run_pixels: u32,
    runs: u32,
    band_rows: u32,
    bands: u32,
    first_group: u32,
    padding: u32,
}

@group(0) @binding(0) var<uniform> params: ResizeParams;

// A sum is the bits of a float, or an integer of 96 bits. Signed integers are offset to unsigned.
var<workgroup> columns: array<vec3u, CHUNK>;

// The first source pixel that `outputs.x` covers, and the one past the last that those before
// `outputs.y` do.
fn span(outputs: vec2u, cell: u32, window: u32) -> vec2u {
    return (outputs * window + vec2(0u, cell - 1u)) / cell;
}

fn overlap(own: u32, at: u32, cell: u32, window: u32) -> u32 {
    return min((own + 1u) * window, (at + 1u) * cell) - max(own * window, at * cell);
}

fn product(a: u32, b: u32) -> vec2u {
    let parts = vec2(a & 0xffffu, a >> 16u).xxyy * vec2(b & 0xffffu, b >> 16u).xyxy;
    let middle = parts.y + (parts.x >> 16u);
    return vec2(a * b, parts.w + (middle >> 16u) + ((parts.z + (middle & 0xffffu)) >> 16u));
}

fn add_sums(a: vec3u, b: vec3u) -> vec3u {
    let low = a.x + b.x;
    return vec3(low, add_wide(add_wide(a.yz, b.yz), vec2(u32(low < a.x), 0u)));
}

fn add_weighted(sum: vec3u, term: vec3u, weight: u32, unit: f32) -> vec3u {
    if is_float(INPUT) {
        return vec3(bitcast<u32>(bitcast<f32>(sum.x) + bitcast<f32>(term.x) * (f32(weight) * unit)));
    }
    return add_sums(add_sums(sum, vec3(product(term.x, weight), term.z * weight)), vec3(0u, product(term.y, weight)));
}

fn load_term(index: u32) -> vec3u {
    let bits = load_input(index);
    return select(vec3(bits ^ sign_bit(INPUT), 0u), vec3(bitcast<u32>(to_float(bits, INPUT))), is_float(INPUT));
}

fn mean(sum: vec3u) -> vec2u {
    let weight = params.window.x * params.window.y;
    if is_float(INPUT) {
        return from_float(bitcast<f32>(sum.x) / (f32(weight) * params.unit.x * params.unit.y), OUTPUT);
    }
    // Long division. The quotient has no more bits than an element.
    let rounded = add_sums(sum, vec3(weight / 2u, 0u, 0u));
    let count = bit_count(INPUT);
    var rest = select(rounded.y, rounded.z, count == 64u);
    if count < 32u {
        rest = (rounded.y << (32u - count)) | (rounded.x >> count);
    }
    var quotient = vec2u();
    for (var bit = count; bit > 0u; bit--) {
        rest = 2u * rest + ((select(rounded.x, rounded.y, bit > 32u) >> ((bit - 1u) & 31u)) & 1u);
        quotient = add_wide(quotient, quotient) | vec2(u32(rest >= weight), 0u);
        rest -= select(0u, weight, rest >= weight);
    }
    return quotient ^ sign_bit(INPUT);
}

fn column_sum(top: u32, sample: u32, y: u32) -> vec3u {
    let first = top + sample / params.lanes * params.strides.w + sample % params.lanes * params.lane_stride;
    let rows = span(vec2(y, y + 1u), params.cell.y, params.window.y);
    var sum = vec3u();
    for (var row = rows.x; row < rows.y; row++) {
        let weight = overlap(y, row, params.cell.y, params.window.y);
        sum = add_weighted(sum, load_term(first + row * params.strides.z), weight, params.unit.y);
    }
    return sum;
}

@compute @workgroup_size(THREADS)
fn main(@builtin(local_invocation_index) thread: u32, @builtin(workgroup_id) group: vec3u) {
    let number = params.first_group + group.x;
    let plane = number / params.runs / params.bands;
    let first_row = number / params.runs % params.bands * params.band_rows;
    let top = params.input_first + plane / params.inner_planes * params.strides.x
        + plane % params.inner_planes * params.strides.y;

    let lanes = params.lanes;
    let left = number % params.runs * params.run_pixels;
    let right = min(left + params.run_pixels, params.width);
    let samples = span(vec2(left, right), params.cell.x, params.window.x) * lanes;
    let x = min(left + thread / lanes, right - 1u);
    let lane = thread % lanes;
    let own = span(vec2(x, x + 1u), params.cell.x, params.window.x);

    for (var row = first_row; row < min(first_row + params.band_rows, params.rows); row++) {
        var sum = vec3u();
        for (var chunk = samples.x; chunk < samples.y; chunk += CHUNK) {
            for (var at = thread; at < min(CHUNK, samples.y - chunk); at += THREADS) {
                columns[at] = column_sum(top, chunk + at, params.first_row + row);
            }
            workgroupBarrier();
            let within = (vec2(chunk, chunk + CHUNK) + (lanes - 1u - lane)) / lanes;
            for (var at = max(own.x, within.x); at < min(own.y, within.y); at++) {
                let weight = overlap(x, at, params.cell.x, params.window.x);
                sum = add_weighted(sum, columns[at * lanes + lane - chunk], weight, params.unit.x);
            }
            workgroupBarrier();
        }
        if thread < (right - left) * lanes {
            store_output(params.output_first + ((plane * params.rows + row) * params.width + left) * lanes + thread, mean(sum));
        }
    }
}
