// Sums of half and full floats. The weights of a window add up to one, so no sum overflows.

#import bitmap/resize/pass
#import device/srgb

const SUM_QUADS = 3u + WEIGHS_BY_ALPHA;

struct Sum {
    plain: vec4f,
    // Colour times alpha. It stays zero unless WEIGHS_BY_ALPHA.
    weighted: vec4f,
    // The highest `rank` and the highest inverted one. An average lies between those two samples,
    // and holding it there keeps a constant image constant to the last bit.
    high: vec4u,
    low: vec4u,
}

// Integers in the order of the floats.
fn rank(value: vec4f) -> vec4u {
    return bitcast<vec4u>(value) ^ (bitcast<vec4u>(bitcast<vec4i>(value) >> vec4(31u)) | vec4(SIGN));
}

fn from_rank(order: vec4u) -> vec4f {
    return bitcast<vec4f>(select(~order, order ^ vec4(SIGN), order >= vec4(SIGN)));
}

fn lift(samples: vec4u) -> Sum {
    let values = to_values(samples);
    var sum = Sum(values, vec4(0.0), rank(values), ~rank(values));
    if IN_LINEAR_LIGHT != 0u {
        sum.plain = vec4(srgb_to_linear(values.rgb / color_scale(values.a, IS_PREMULTIPLIED != 0u)), values.a);
    }
    if WEIGHS_BY_ALPHA != 0u {
        sum.weighted = sum.plain * values.a;
    }
    return sum;
}

fn add(a: Sum, b: Sum) -> Sum {
    return Sum(a.plain + b.plain, a.weighted + b.weighted, max(a.high, b.high), max(a.low, b.low));
}

fn add_weighted(sum: Sum, other: Sum, weight: u32) -> Sum {
    var result = sum;
    // An infinity times zero would be NaN.
    if weight != 0u {
        let factor = bitcast<f32>(weight);
        result = add(sum, Sum(other.plain * factor, other.weighted * factor, other.high, other.low));
    }
    return result;
}

fn carry(sum: Sum) -> Sum {
    return sum;
}

fn sum_window(across: Span, down: Span) -> Sum {
    return sum_columns(across, down);
}

fn read_sum(cell: u32) -> Sum {
    let at = cell * SUM_QUADS;
    var sum = Sum(bitcast<vec4f>(read_quad(at)), vec4(0.0), read_quad(at + 1u), read_quad(at + 2u));
    if WEIGHS_BY_ALPHA != 0u {
        sum.weighted = bitcast<vec4f>(read_quad(at + 3u));
    }
    return sum;
}

fn write_sum(cell: u32, sum: Sum) {
    let at = cell * SUM_QUADS;
    write_quad(at, bitcast<vec4u>(sum.plain));
    write_quad(at + 1u, sum.high);
    write_quad(at + 2u, sum.low);
    if WEIGHS_BY_ALPHA != 0u {
        write_quad(at + 3u, bitcast<vec4u>(sum.weighted));
    }
}

fn finish(sum: Sum) -> vec4u {
    let alpha = sum.plain.a;
    var color = sum.plain.rgb;
    // A window with no alpha at all keeps its plain average.
    if WEIGHS_BY_ALPHA != 0u && alpha != 0.0 {
        color = sum.weighted.rgb / alpha;
    }
    if IN_LINEAR_LIGHT != 0u {
        color = linear_to_srgb(color) * color_scale(alpha, IS_PREMULTIPLIED != 0u);
    }
    let mean = vec4(color, alpha);
    let is_constant = sum.high == ~sum.low;
    // Premultiplied colour that went through linear light is no average, unless alpha is constant.
    let is_bounded = vec4(vec3(IS_PREMULTIPLIED == 0u || is_constant.a), true) & (is_constant | !is_nan(mean));
    return to_samples(select(mean, from_rank(clamp(rank(mean), ~sum.low, sum.high)), is_bounded));
}

// A sum for each thread. With all four quads it fills the 16 KiB that every device has.
var<workgroup> line: array<array<vec4u, THREADS>, SUM_QUADS>;

// Every thread must call this together.
fn publish(thread: u32, sum: Sum) {
    workgroupBarrier();
    line[0][thread] = bitcast<vec4u>(sum.plain);
    line[1][thread] = sum.high;
    line[2][thread] = sum.low;
    if WEIGHS_BY_ALPHA != 0u {
        line[SUM_QUADS - 1u][thread] = bitcast<vec4u>(sum.weighted);
    }
    workgroupBarrier();
}

fn published(thread: u32) -> Sum {
    let weighted = select(vec4(0u), line[SUM_QUADS - 1u][thread], WEIGHS_BY_ALPHA != 0u);
    return Sum(bitcast<vec4f>(line[0][thread]), bitcast<vec4f>(weighted), line[1][thread], line[2][thread]);
}

// A difference of prefix sums would spread one huge or infinite sample along the line. So this scan
// is segmented: it starts afresh at each span's first column, its second and its last.
fn scan_segments(thread: u32, column: Sum, span: Span, is_wanted: bool) -> Sum {
    let last = span.first + span.count - 1u;
    line[0][thread].x = 0u;
    workgroupBarrier();
    if is_wanted {
        line[0][span.first].x = 1u;
        line[0][min(span.first + 1u, last)].x = 1u;
        line[0][last].x = 1u;
    }
    workgroupBarrier();
    // The first thread always begins a segment.
    var behind = 0u;
    while (behind < COLUMN_TAPS) & (line[0][thread - behind].x == 0u) {
        behind++;
    }
    var sum = column;
    for (var reach = 1u; reach + 2u < COLUMN_TAPS; reach *= 2u) {
        publish(thread, sum);
        if reach <= behind {
            sum = add(sum, published(thread - reach));
        }
    }
    return sum;
}

// The weighted sum of the `column`s of the threads in `span`.
fn sum_span(thread: u32, column: Sum, span: Span, is_wanted: bool) -> Sum {
    if SCANS != 0u {
        publish(thread, scan_segments(thread, column, span, is_wanted));
    } else {
        publish(thread, column);
    }
    var sum = Sum();
    if is_wanted {
        let last = span.first + span.count - 1u;
        // After a scan, the last inner column holds them all.
        for (var at = max(span.first + 1u, select(0u, max(last, 1u) - 1u, SCANS != 0u)); at < last; at++) {
            sum = add(sum, published(at));
        }
        sum = add_weighted(sum, published(span.first), span.first_weight);
        sum = add_weighted(sum, published(last), select(0u, span.last_weight, span.count > 1u));
    }
    return sum;
}
