// The two ways through a pass. The arithmetic is included before this.

#define ROWS_PER_GROUP 8u

INLINE Sum read_cell(Pass pass, uint cell) {
#if READS_SUMS
    return read_sum((const GLOBAL uint4 *)pass.source + cell * SUM_QUADS);
#else
    return lift(pass, read_pixel(pass.source, cell));
#endif
}

INLINE void write_cell(Pass pass, uint x, uint y, Sum sum) {
    uint cell = y * pass.params.target_width + x - pass.params.target_start;
#if WRITES_SUMS
    write_sum((GLOBAL uint4 *)pass.destination + cell * SUM_QUADS, sum);
#else
    write_pixel(pass.destination, cell, finish(pass, sum));
#endif
}

// The weighted sum down one source column.
INLINE Sum sum_column(Pass pass, uint x, Span span) {
    uint width = pass.params.source_width, top = span.first * width + x - pass.params.source_start;
    Sum sum = no_sum();
    for (uint batch = 0; batch < (HAS_MORE_ROWS ? span.count : 1u); batch += ROW_BATCH) {
        UNROLL for (uint i = 0; i < ROW_BATCH; i++) {
            Sum cell = read_cell(pass, top + min(batch + i, span.count - 1u) * width);
            sum = add_weighted(sum, cell, weight_of(span, pass.params.full_weight.y, batch + i));
        }
    }
    return carry(sum);
}

// The weighted sum of a window of at most COLUMN_TAPS columns.
INLINE Sum sum_window(Pass pass, Span across, Span down) {
#if IS_NARROW
    return sum_narrow_window(pass, across, down);
#else
    Sum sum = no_sum();
    UNROLL for (uint i = 0; i < COLUMN_TAPS; i++) {
        Sum column = sum_column(pass, across.first + min(i, across.count - 1u), down);
        sum = add_weighted(sum, column, weight_of(across, pass.params.full_weight.x, i));
    }
    return sum;
#endif
}

// For small windows: a thread adds up each of a few windows, one below the other, by itself.
INLINE void resize_directly(Pass pass) {
    Params params = pass.params;
    uint x = group_index() % params.groups_per_row * THREADS + thread_index();
    if (x >= params.target_width) {
        return;
    }
    Span across = span_at(pass.columns, x);
    uint top = params.first_row + group_index() / params.groups_per_row * ROWS_PER_GROUP;
    for (uint y = top; y < min(top + ROWS_PER_GROUP, params.end_row); y++) {
        write_cell(pass, x, y, sum_window(pass, across, span_at(pass.rows, y)));
    }
}

// For large windows: a workgroup takes a stretch of one output row. Each thread adds up one source
// column, and each output takes its span of those sums.
INLINE void resize_separably(Pass pass, LOCAL Line *line) {
    Params params = pass.params;
    uint thread = thread_index(), y = params.first_row + group_index() / params.groups_per_row;
    uint first_x = group_index() % params.groups_per_row * params.columns_per_group;
    uint last_x = min(first_x + params.columns_per_group, params.target_width) - 1u;
    Span last = span_at(pass.columns, last_x);
    uint left = span_at(pass.columns, first_x).first, right = last.first + last.count - 1u;

    uint x = first_x + thread;
    Span span = span_at(pass.columns, min(x, last_x));
    span.first -= left;
    Sum column = sum_column(pass, min(left + thread, right), span_at(pass.rows, y));
    Sum sum = sum_span(pass, line, thread, column, span, x <= last_x);
    if (x <= last_x) {
        write_cell(pass, x, y, sum);
    }
}
