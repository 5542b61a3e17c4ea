// Weighing 8-bit pixels by alpha, for `integer.h`. `shaders/bitmap/resize/narrow.wgsl` explains how.

// The window's own last column or row stands in for those past it, which weigh nothing.
INLINE uint4 read_tap(Pass pass, Span across, Span down, uint x, uint y) {
    uint column = across.first + min(x, across.count - 1u), row = down.first + min(y, down.count - 1u);
    return read_pixel(pass.source, row * pass.params.source_width + column - pass.params.source_start);
}

// For a window of at most COLUMN_TAPS columns and ROW_BATCH rows.
INLINE Sum sum_narrow_window(Pass pass, Span across, Span down) {
    uint alphas = 0u;
    UNROLL for (uint tap = 0u; tap < COLUMN_TAPS * ROW_BATCH; tap++) {
        alphas |= read_tap(pass, across, down, tap / ROW_BATCH, tap % ROW_BATCH).w;
    }
    // With no alpha anywhere, every pixel weighs one.
    bool is_clear = alphas == 0u;
    Wide sum = wide_zero();
    UNROLL for (uint x = 0u; x < COLUMN_TAPS; x++) {
        uint4 column = in_all_lanes(0u);
        UNROLL for (uint y = 0u; y < ROW_BATCH; y++) {
            uint4 samples = read_tap(pass, across, down, x, y);
            uint weight = weight_of(down, pass.params.full_weight.y, y);
            column += make_uint4(samples.x, samples.y, samples.z, 1u) * (samples.w * weight + (is_clear ? weight : 0u));
        }
        column.w = is_clear ? 0u : column.w;
        sum = multiply_add(sum, widen(column), in_all_lanes(weight_of(across, pass.params.full_weight.x, x)));
    }
    Sum both = {sum, sum};
    return both;
}

// The weighted sum of those columns in `line` that have alpha, or else of those that have none.
INLINE Wide sum_line(Pass pass, const LOCAL uint4 *line, Span span, bool has_alpha) {
    Wide sum = wide_zero();
    for (uint i = 0u; i < span.count; i++) {
        uint4 column = line[span.first + i];
        uint weight = (column.w != 0u) == has_alpha ? weight_of(span, pass.params.full_weight.x, i) : 0u;
        sum = multiply_add(sum, widen(column), in_all_lanes(weight));
    }
    return sum;
}

// Every thread must call this together.
INLINE Sum sum_narrow_span(Pass pass, LOCAL uint4 *line, uint thread, Sum column, Span span, bool is_wanted) {
    uint4 plain = wrapped(column.plain), weighted = wrapped(column.weighted);
    line[thread] = plain.w == 0u ? plain : make_uint4(weighted.x, weighted.y, weighted.z, plain.w);
    sync_group();
    Wide sum = wide_zero();
    if (is_wanted) {
        sum = sum_line(pass, line, span, true);
        if (approximate(sum).w == 0.0f) {
            sum = sum_line(pass, line, span, false);
        }
    }
    Sum both = {sum, sum};
    return both;
}
