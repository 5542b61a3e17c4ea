// What both resize kernels share. A pass adds up a window of cells for each cell that it writes.
// Cells are pixels, except between passes, where they are the sums of parts of a window.
//
// The arithmetic, `integer` or `float`, defines Sum and these: `lift`, `add_weighted`, `carry`,
// `sum_window`, `sum_span`, `finish`, `read_sum` and `write_sum`.

#import bitmap/format

const THREADS = 256u;

const READS_SUMS = 0u;
const WRITES_SUMS = 0u;
const WEIGHS_BY_ALPHA = 1u;
const IN_LINEAR_LIGHT = 1u;
const IS_PREMULTIPLIED = 0u;
// No span has more columns.
const COLUMN_TAPS = 2u;
// Whether spans are wide enough for a scan to beat adding up their columns one by one.
const SCANS = 1u;
// Rows are read this many at a time, so that their loads overlap.
const ROW_BATCH = 2u;
const HAS_MORE_ROWS = 0u;

// The cells along one axis that one output covers. Those between its ends have the full weight.
struct Span {
    first: u32,
    count: u32,
    first_weight: u32,
    last_weight: u32,
}

// A launch writes a band of rows.
struct Params {
    full_weight: vec2u,
    source_width: u32,
    target_width: u32,
    first_row: u32,
    end_row: u32,
    // The cell at which each binding begins.
    source_start: u32,
    target_start: u32,
    columns_per_group: u32,
    groups_per_row: u32,
    // The sum of a whole window's weights, for integers.
    total_weight: u32,
    total_weight_reciprocal: f32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage> source: array<u32>;
@group(0) @binding(2) var<storage, read_write> destination: array<atomic<u32>>;
@group(0) @binding(3) var<storage> columns: array<Span>;
@group(0) @binding(4) var<storage> rows: array<Span>;
// The source again, for pixels that are whole pairs of words.
@group(0) @binding(6) var<storage> source_pairs: array<vec2u>;

// It is zero past the span's end.
fn weight_of(span: Span, full_weight: u32, index: u32) -> u32 {
    let later = select(select(0u, span.last_weight, index + 1u == span.count), full_weight, index + 1u < span.count);
    return select(later, span.first_weight, index == 0u);
}

fn read_cell(cell: u32) -> Sum {
    if READS_SUMS != 0u {
        return read_sum(cell);
    }
    return lift(read_samples(cell));
}

fn read_samples(pixel: u32) -> vec4u {
    let words = read_pixel(pixel);
    const AT = LANE_BITS / 32u;
    return samples_at(vec4(words[AT.x], words[AT.y], words[AT.z], words[AT.w]), LANE_BITS);
}

// A pixel's bits, from the first word's lowest on. Each load is checked against its bounds, so
// this takes the fewest.
fn read_pixel(pixel: u32) -> vec4u {
    var words = vec4(0u);
    if PIXEL_BITS % 64u == 0u {
        let first = pixel * (PIXEL_BITS / 64u);
        words = vec4(source_pairs[first], source_pairs[first + PIXEL_BITS / 128u]);
    } else if PIXEL_BITS == 32u {
        words.x = source[pixel];
    } else if PIXEL_BITS == 96u {
        words = vec4(source[3u * pixel], source[3u * pixel + 1u], source[3u * pixel + 2u], 0u);
    } else {
        let start = locate(pixel, 0u);
        words.x = source[start.x] >> start.y;
        if CHANNELS == 3u {
            let last = source[locate(pixel, 2u).x];
            // A shift by 32 takes two steps.
            words = vec4(words.x | ((last << 1u) << (31u - start.y)), last >> start.y, 0u, 0u);
        }
    }
    return words;
}

// The word that holds a sample, and its first bit there.
fn locate(pixel: u32, channel: u32) -> vec2u {
    if PIXEL_BITS % 32u == 0u {
        return vec2(pixel * (PIXEL_BITS / 32u) + channel * SAMPLE_BITS / 32u, channel * SAMPLE_BITS % 32u);
    }
    let byte = (pixel * CHANNELS + channel) * (SAMPLE_BITS / 8u);
    return vec2(byte / 4u, byte % 4u * 8u);
}

// The weighted sum down one source column.
fn sum_column(x: u32, span: Span) -> Sum {
    let top = span.first * params.source_width + x - params.source_start;
    var sum = Sum();
    for (var batch = 0u; batch < select(1u, span.count, HAS_MORE_ROWS != 0u); batch += ROW_BATCH) {
        for (var i = 0u; i < ROW_BATCH; i++) {
            let cell = read_cell(top + min(batch + i, span.count - 1u) * params.source_width);
            sum = add_weighted(sum, cell, weight_of(span, params.full_weight.y, batch + i));
        }
    }
    return carry(sum);
}

// The weighted sum of a window of at most COLUMN_TAPS columns.
fn sum_columns(across: Span, down: Span) -> Sum {
    var sum = Sum();
    for (var i = 0u; i < COLUMN_TAPS; i++) {
        let column = sum_column(across.first + min(i, across.count - 1u), down);
        sum = add_weighted(sum, column, weight_of(across, params.full_weight.x, i));
    }
    return sum;
}

fn write_cell(x: u32, y: u32, sum: Sum) {
    let cell = y * params.target_width + x - params.target_start;
    if WRITES_SUMS != 0u {
        write_sum(cell, sum);
        return;
    }
    let samples = finish(sum);
    var word = 0u;
    var mask = 0u;
    for (var channel = 0u; channel < CHANNELS; channel++) {
        let place = locate(cell, channel);
        word |= samples[lane_of(channel)] << place.y;
        mask |= TOP_LEVEL << place.y;
        if place.y + SAMPLE_BITS == 32u || channel + 1u == CHANNELS {
            write_bits(place.x, word, mask);
            word = 0u;
            mask = 0u;
        }
    }
}

// Other threads may be writing the rest of the word.
fn write_bits(at: u32, word: u32, mask: u32) {
    if mask == 0xffffffffu {
        atomicStore(&destination[at], word);
    } else {
        atomicAnd(&destination[at], ~mask);
        atomicOr(&destination[at], word);
    }
}

fn read_quad(at: u32) -> vec4u {
    return vec4(source[4u * at], source[4u * at + 1u], source[4u * at + 2u], source[4u * at + 3u]);
}

fn write_quad(at: u32, quad: vec4u) {
    for (var lane = 0u; lane < 4u; lane++) {
        atomicStore(&destination[4u * at + lane], quad[lane]);
    }
}
