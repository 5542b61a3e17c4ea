// Sums of half and full floats. The weights of a window add up to one, so no sum overflows.

#import bitmap/resize/pass
#import bitmap/srgb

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
    let bits = bitcast<vec4u>(value);
    return select(bits | vec4(SIGN), ~bits, bits >= vec4(SIGN));
}

fn from_rank(order: vec4u) -> vec4f {
    return bitcast<vec4f>(select(~order, order ^ vec4(SIGN), order >= vec4(SIGN)));
}

// What the colours of a pixel have been multiplied by.
fn color_scale(alpha: f32) -> f32 {
    return select(1.0, alpha, IS_PREMULTIPLIED != 0u && alpha != 0.0);
}

fn lift(samples: vec4u) -> Sum {
    let values = to_values(samples);
    var sum = Sum(values, vec4(0.0), rank(values), ~rank(values));
    if IN_LINEAR_LIGHT != 0u {
        sum.plain = vec4(to_linear(values.rgb / color_scale(values.a)), values.a);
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
    // An infinity times zero would be NaN.
    if weight == 0u {
        return sum;
    }
    let factor = bitcast<f32>(weight);
    return add(sum, Sum(other.plain * factor, other.weighted * factor, other.high, other.low));
}

fn carry(sum: Sum) -> Sum {
    return sum;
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
        color = from_linear(color) * color_scale(alpha);
    }
    let mean = vec4(color, alpha);
    let is_constant = sum.high == ~sum.low;
    // Premultiplied colour that went through linear light is no average, unless alpha is constant.
    let is_bounded = vec4(vec3(IS_PREMULTIPLIED == 0u || is_constant.a), true) & (is_constant | !is_nan(mean));
    return to_samples(select(mean, from_rank(clamp(rank(mean), ~sum.low, sum.high)), is_bounded));
}

// One field of every thread's sum at a time, which keeps within 16 KiB.
var<workgroup> line: array<vec4u, THREADS>;
var<workgroup> begins_segment: array<u32, THREADS>;

fn publish(thread: u32, quad: vec4u) {
    workgroupBarrier();
    line[thread] = quad;
    workgroupBarrier();
}

// The sum of thread `other`. Every thread must call this together.
fn sum_of(thread: u32, sum: Sum, other: u32) -> Sum {
    var found = Sum();
    publish(thread, bitcast<vec4u>(sum.plain));
    found.plain = bitcast<vec4f>(line[other]);
    publish(thread, sum.high);
    found.high = line[other];
    publish(thread, sum.low);
    found.low = line[other];
    if WEIGHS_BY_ALPHA != 0u {
        publish(thread, bitcast<vec4u>(sum.weighted));
        found.weighted = bitcast<vec4f>(line[other]);
    }
    return found;
}

// The weighted sum of the `column`s of the threads in `span`.
//
// A difference of prefix sums would spread one huge or infinite sample along the line. So the scan
// is segmented: it starts afresh at each span's first column, its second and its last.
fn sum_span(thread: u32, column: Sum, span: Span, is_wanted: bool) -> Sum {
    let last = span.first + span.count - 1u;
    begins_segment[thread] = 0u;
    workgroupBarrier();
    if is_wanted {
        begins_segment[span.first] = 1u;
        begins_segment[min(span.first + 1u, last)] = 1u;
        begins_segment[last] = 1u;
    }
    workgroupBarrier();
    var behind = 0u;
    while behind < COLUMN_TAPS && begins_segment[thread - behind] == 0u {
        behind++;
    }
    var scanned = column;
    for (var reach = 1u; reach + 2u < COLUMN_TAPS; reach *= 2u) {
        let earlier = sum_of(thread, scanned, thread - min(reach, behind));
        if reach <= behind {
            scanned = add(scanned, earlier);
        }
    }
    let inner = sum_of(thread, scanned, max(last, 1u) - 1u);
    var sum = add_weighted(Sum(), sum_of(thread, scanned, span.first), span.first_weight);
    sum = add_weighted(sum, inner, select(0u, params.full_weight.x, span.count > 2u));
    return add_weighted(sum, sum_of(thread, scanned, last), select(0u, span.last_weight, span.count > 1u));
}
