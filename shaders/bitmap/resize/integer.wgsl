// Exact sums of 8- and 16-bit samples with whole weights, rounded once.

#import bitmap/resize/pass
#import bitmap/resize/wide
#import bitmap/srgb
#import scan/workgroup

const LIGHT_ONE = 1u << 28u;
const SUM_QUADS = DIGITS * (1u + WEIGHS_BY_ALPHA);

struct Sum {
    plain: Wide,
    // Colour times alpha. It stays zero unless WEIGHS_BY_ALPHA.
    weighted: Wide,
}

// Linear light at each half step of a 16-bit sRGB level.
@group(0) @binding(5) var<storage> light: array<u32>;

fn light_at(half_steps: vec3u) -> vec3u {
    return vec3(light[half_steps.x], light[half_steps.y], light[half_steps.z]);
}

// The level of the brightest colour that a pixel can have.
fn white_level(alpha: u32) -> u32 {
    return select(TOP_LEVEL, alpha, IS_PREMULTIPLIED != 0u);
}

fn lift(samples: vec4u) -> Sum {
    var values = samples;
    if IN_LINEAR_LIGHT != 0u {
        let white = max(white_level(samples.a), 1u);
        let levels = (min(samples.rgb, vec3(white)) * 0xffffu + white / 2u) / white;
        values = vec4(light_at(2u * levels), samples.a);
    }
    var sum = Sum(widen(values), Wide());
    if WEIGHS_BY_ALPHA != 0u {
        sum.weighted = carried(multiply_add(Wide(), sum.plain, vec4(samples.aaa, 0u)));
    }
    return sum;
}

fn add_weighted(sum: Sum, other: Sum, weight: u32) -> Sum {
    return Sum(multiply_add(sum.plain, other.plain, vec4(weight)), multiply_add(sum.weighted, other.weighted, vec4(weight)));
}

fn carry(sum: Sum) -> Sum {
    return Sum(carried(sum.plain), carried(sum.weighted));
}

fn read_sum(cell: u32) -> Sum {
    var sum = Sum();
    for (var i = 0u; i < DIGITS; i++) {
        sum.plain[i] = read_quad(cell * SUM_QUADS + i);
        if WEIGHS_BY_ALPHA != 0u {
            sum.weighted[i] = read_quad(cell * SUM_QUADS + DIGITS + i);
        }
    }
    return carry(sum);
}

fn write_sum(cell: u32, sum: Sum) {
    for (var i = 0u; i < DIGITS; i++) {
        write_quad(cell * SUM_QUADS + i, sum.plain[i]);
        if WEIGHS_BY_ALPHA != 0u {
            write_quad(cell * SUM_QUADS + DIGITS + i, sum.weighted[i]);
        }
    }
}

// Rounds ties up. An estimate in floats leaves two candidates, and one exact comparison with the
// point halfway between them decides. That difference is small, so the lowest bits show its sign.
fn divide_by_total_weight(sum: Wide) -> vec4u {
    let below = vec4u(approximate(sum) * params.total_weight_reciprocal);
    let excess = wrapped(sum) - below * params.total_weight - (params.total_weight + 1u) / 2u;
    return below + vec4u(bitcast<vec4i>(excess) >= vec4(0));
}

// The same for any divisor. In linear light it gives a 16-bit sRGB level.
fn divide(sum: Wide, divisor: Wide) -> vec3u {
    let estimate = approximate(sum).rgb / approximate(divisor).x;
    if IN_LINEAR_LIGHT != 0u {
        let below = min(vec3u(from_linear(estimate / f32(LIGHT_ONE)) * 65535.0), vec3(0xfffeu));
        let halfway = wide_product(divisor, vec4(light_at(2u * below + 1u), 0u));
        return below + vec3u(is_at_least(sum, halfway).rgb);
    }
    let below = vec3u(estimate);
    let doubled = carried(multiply_add(sum, sum, vec4(1u)));
    return below + vec3u(is_at_least(doubled, wide_product(divisor, vec4(2u * below + 1u, 0u))).rgb);
}

fn finish(uncarried: Sum) -> vec4u {
    let means = divide_by_total_weight(uncarried.plain);
    if WEIGHS_BY_ALPHA == 0u && IN_LINEAR_LIGHT == 0u {
        return means;
    }
    let sum = carry(uncarried);
    var dividend = sum.plain;
    var divisor = widen(vec4(params.total_weight));
    // A window with no alpha at all keeps its plain average.
    if WEIGHS_BY_ALPHA != 0u && approximate(sum.plain).a > 0.0 {
        dividend = sum.weighted;
        divisor = alpha_lanes(sum.plain);
    }
    var color = divide(dividend, divisor);
    if IN_LINEAR_LIGHT != 0u {
        color = (color * white_level(means.a) + 0x7fffu) / 0xffffu;
    }
    return vec4(color, means.a);
}

var<workgroup> prefixes: array<vec4u, THREADS + 1u>;

// One digit of `sum_span`. Prefix sums may wrap, since only their differences count.
fn sum_span_digit(thread: u32, column: vec4u, span: Span, is_wanted: bool, lanes: u32) -> vec4u {
    var prefix = column;
    for (var channel = 0u; channel < lanes; channel++) {
        prefix[lane_of(channel)] += workgroup_scan(thread, column[lane_of(channel)]).before;
    }
    prefixes[thread + 1u] = prefix;
    if thread == 0u {
        prefixes[0] = vec4(0u);
    }
    workgroupBarrier();
    if !is_wanted {
        return vec4(0u);
    }
    let inner_start = prefixes[span.first + 1u];
    var sum = (inner_start - prefixes[span.first]) * span.first_weight;
    if span.count > 1u {
        let inner_end = prefixes[span.first + span.count - 1u];
        sum += (inner_end - inner_start) * params.full_weight.x;
        sum += (prefixes[span.first + span.count] - inner_end) * span.last_weight;
    }
    return sum;
}

// The weighted sum of the `column`s of the threads in `span`.
fn sum_span(thread: u32, column: Sum, span: Span, is_wanted: bool) -> Sum {
    var sum = Sum();
    for (var i = 0u; i < DIGITS; i++) {
        sum.plain[i] = sum_span_digit(thread, column.plain[i], span, is_wanted, CHANNELS);
        if WEIGHS_BY_ALPHA != 0u {
            sum.weighted[i] = sum_span_digit(thread, column.weighted[i], span, is_wanted, CHANNELS - 1u);
        }
    }
    return sum;
}
