// Weighing 8-bit pixels by alpha, which most resizes do, for little more than a plain sum costs.
//
// Colour times alpha, summed down a column, fits in a word. And plain colours matter only where
// there is no alpha at all, so one set of lanes holds whichever kind is needed.

#import bitmap/resize/integer

// Digits have 15 bits while the weights of each axis add up to 2¹⁶ at most.
const IS_NARROW = WEIGHS_BY_ALPHA != 0u && SAMPLE_BITS == 8u && DIGIT_BITS == 15u && IN_LINEAR_LIGHT == 0u && READS_SUMS == 0u;

// The window's own last column or row stands in for those past it, which weigh nothing.
fn read_tap(across: Span, down: Span, tap: vec2u) -> vec4u {
    let at = vec2(across.first, down.first) + min(tap, vec2(across.count, down.count) - 1u);
    return read_samples(at.y * params.source_width + at.x - params.source_start);
}

// For a window of at most COLUMN_TAPS columns and ROW_BATCH rows.
fn sum_narrow_window(across: Span, down: Span) -> Sum {
    var alphas = 0u;
    for (var x = 0u; x < COLUMN_TAPS; x++) {
        for (var y = 0u; y < ROW_BATCH; y++) {
            alphas |= read_tap(across, down, vec2(x, y)).a;
        }
    }
    // With no alpha anywhere, every pixel weighs one.
    let is_clear = alphas == 0u;
    var sum = Wide();
    for (var x = 0u; x < COLUMN_TAPS; x++) {
        var column = vec4u();
        for (var y = 0u; y < ROW_BATCH; y++) {
            let samples = read_tap(across, down, vec2(x, y));
            let weight = weight_of(down, params.full_weight.y, y);
            column += vec4(samples.rgb, 1u) * (samples.a * weight + select(0u, weight, is_clear));
        }
        column.a = select(column.a, 0u, is_clear);
        sum = multiply_add(sum, widen(column), vec4(weight_of(across, params.full_weight.x, x)));
    }
    return Sum(sum, sum);
}

// The weighted sum of those columns in `line` that have alpha, or else of those that have none.
fn sum_line(span: Span, has_alpha: bool) -> Wide {
    var sum = Wide();
    for (var i = 0u; i < span.count; i++) {
        let column = line[span.first + i];
        let weight = select(0u, weight_of(span, params.full_weight.x, i), (column.a != 0u) == has_alpha);
        sum = multiply_add(sum, widen(column), vec4(weight));
    }
    return sum;
}

// Every thread must call this together.
fn sum_narrow_span(thread: u32, column: Sum, span: Span, is_wanted: bool) -> Sum {
    let plain = wrapped(column.plain);
    line[thread] = select(vec4(wrapped(column.weighted).rgb, plain.a), plain, plain.a == 0u);
    workgroupBarrier();
    var sum = Wide();
    if is_wanted {
        sum = sum_line(span, true);
        if approximate(sum).a == 0.0 {
            sum = sum_line(span, false);
        }
    }
    return Sum(sum, sum);
}
