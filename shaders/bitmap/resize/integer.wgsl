// Exact sums of 8- and 16-bit samples with whole weights, rounded once.

#import bitmap/resize/narrow
#import bitmap/resize/pass
#import bitmap/resize/wide
#import device/srgb
#import scan/workgroup

const LIGHT_ONE = 1u << 28u;
// A quotient of 8 bits in floats is off by under half of this.
const ESTIMATE_ERROR = 0x1p-10f;
const SUM_QUADS = DIGITS * (1u + WEIGHS_BY_ALPHA);

struct Sum {
    // With WEIGHS_BY_ALPHA, its colours count only if its alpha is zero.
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
        sum.weighted = multiply_add(Wide(), sum.plain, vec4(samples.aaa, 0u));
        if !IS_NARROW {
            sum.weighted = carried(sum.weighted);
        }
    }
    return sum;
}

fn add_weighted(sum: Sum, other: Sum, weight: u32) -> Sum {
    return Sum(multiply_add(sum.plain, other.plain, vec4(weight)), multiply_add(sum.weighted, other.weighted, vec4(weight)));
}

fn carry(sum: Sum) -> Sum {
    return Sum(carried(sum.plain), carried(sum.weighted));
}

fn sum_window(across: Span, down: Span) -> Sum {
    if IS_NARROW {
        return sum_narrow_window(across, down);
    }
    return sum_columns(across, down);
}

// FXC cannot store by a variable index to an array inside a struct.
fn read_wide(first: u32) -> Wide {
    var digits = Wide();
    for (var i = 0u; i < DIGITS; i++) {
        digits[i] = read_quad(first + i);
    }
    return digits;
}

fn read_sum(cell: u32) -> Sum {
    var sum = Sum(read_wide(cell * SUM_QUADS), Wide());
    if WEIGHS_BY_ALPHA != 0u {
        sum.weighted = read_wide(cell * SUM_QUADS + DIGITS);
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

// The same for any divisor and a quotient of 8 bits. Far from the halfway point the difference may
// not be small, but there the estimate decides.
fn divide_to_bytes(sum: Wide, divisor: Wide) -> vec3u {
    let estimate = approximate(sum).rgb * (1.0 / approximate(divisor).x);
    let below = vec3u(estimate);
    let excess = wrapped(sum).rgb - below * wrapped(divisor).x;
    let is_past_halfway = bitcast<vec3i>(2u * excess - wrapped(divisor).x) >= vec3(0);
    let past_halfway = estimate - vec3f(below) - 0.5;
    let is_close = (abs(past_halfway) < vec3(ESTIMATE_ERROR)) | vec3(DIGITS == 1u);
    return below + vec3u(select(past_halfway > vec3(0.0), is_past_halfway, is_close));
}

// The same for any quotient. In linear light it gives a 16-bit sRGB level.
fn divide(uncarried_sum: Wide, uncarried_divisor: Wide) -> vec3u {
    if SAMPLE_BITS == 8u && IN_LINEAR_LIGHT == 0u {
        return divide_to_bytes(uncarried_sum, uncarried_divisor);
    }
    let sum = carried(uncarried_sum);
    let divisor = carried(uncarried_divisor);
    let estimate = approximate(sum).rgb / approximate(divisor).x;
    if IN_LINEAR_LIGHT != 0u {
        let below = min(vec3u(linear_to_srgb(estimate / f32(LIGHT_ONE)) * 65535.0), vec3(0xfffeu));
        let halfway = wide_product(divisor, vec4(light_at(2u * below + 1u), 0u));
        return below + vec3u(is_at_least(sum, halfway).rgb);
    }
    let below = vec3u(estimate);
    let doubled = carried(multiply_add(sum, sum, vec4(1u)));
    return below + vec3u(is_at_least(doubled, wide_product(divisor, vec4(2u * below + 1u, 0u))).rgb);
}

fn finish(sum: Sum) -> vec4u {
    let means = divide_by_total_weight(sum.plain);
    if WEIGHS_BY_ALPHA == 0u && IN_LINEAR_LIGHT == 0u {
        return means;
    }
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

var<workgroup> line: array<vec4u, THREADS>;

// One digit of `sum_span`. Prefix sums may wrap, since only their differences count.
fn sum_span_digit(thread: u32, column: vec4u, span: Span, is_wanted: bool, has_alpha: bool) -> vec4u {
    var entry = column;
    if SCANS != 0u {
        entry.r += workgroup_scan(thread, column.r).before;
        if HAS_COLOR {
            entry.g += workgroup_scan(thread, column.g).before;
            entry.b += workgroup_scan(thread, column.b).before;
        }
        if has_alpha {
            entry.a += workgroup_scan(thread, column.a).before;
        }
    }
    // The digit before may still be in use.
    workgroupBarrier();
    line[thread] = entry;
    workgroupBarrier();
    var sum = vec4(0u);
    if is_wanted {
        let end = span.first + span.count - 1u;
        let inner_end = max(end, span.first + 1u) - 1u;
        var first = line[span.first];
        var inner = vec4(0u);
        var last = line[end];
        if SCANS != 0u {
            inner = line[inner_end] - first;
            last -= line[inner_end];
            first -= select(vec4(0u), line[max(span.first, 1u) - 1u], span.first > 0u);
        } else {
            for (var at = span.first + 1u; at < end; at++) {
                inner += line[at];
            }
        }
        sum = first * span.first_weight + inner * params.full_weight.x + last * select(0u, span.last_weight, span.count > 1u);
    }
    return sum;
}

// A loop with barriers is not unrolled, which moves every digit to memory and is ten times slower.
// So each of the five digits that there can be is spelt out.
fn sum_span_digits(thread: u32, column: Wide, span: Span, is_wanted: bool, has_alpha: bool) -> Wide {
    const TOP = DIGITS - 1u;
    var sum = Wide();
    sum[0] = sum_span_digit(thread, column[0], span, is_wanted, has_alpha);
    if TOP >= 1u {
        sum[min(1u, TOP)] = sum_span_digit(thread, column[min(1u, TOP)], span, is_wanted, has_alpha);
    }
    if TOP >= 2u {
        sum[min(2u, TOP)] = sum_span_digit(thread, column[min(2u, TOP)], span, is_wanted, has_alpha);
    }
    if TOP >= 3u {
        sum[min(3u, TOP)] = sum_span_digit(thread, column[min(3u, TOP)], span, is_wanted, has_alpha);
    }
    if TOP >= 4u {
        sum[min(4u, TOP)] = sum_span_digit(thread, column[min(4u, TOP)], span, is_wanted, has_alpha);
    }
    return sum;
}

// The weighted sum of the `column`s of the threads in `span`.
fn sum_span(thread: u32, column: Sum, span: Span, is_wanted: bool) -> Sum {
    if IS_NARROW {
        return sum_narrow_span(thread, column, span, is_wanted);
    }
    var sum = Sum(sum_span_digits(thread, column.plain, span, is_wanted, HAS_ALPHA), Wide());
    if WEIGHS_BY_ALPHA != 0u {
        sum.weighted = sum_span_digits(thread, column.weighted, span, is_wanted, false);
    }
    return sum;
}
