// For large windows: a workgroup takes a stretch of one output row. Each thread adds up one source
// column, and each output takes its span of those sums: from a scan, if spans are wide.

#import bitmap/resize/pass

fn resize_separably(thread: u32, group: u32) {
    let y = params.first_row + group / params.groups_per_row;
    let first_x = group % params.groups_per_row * params.columns_per_group;
    let last_x = min(first_x + params.columns_per_group, params.target_width) - 1u;
    let left = columns[first_x].first;
    let right = columns[last_x].first + columns[last_x].count - 1u;

    let x = first_x + thread;
    var span = columns[min(x, last_x)];
    span.first -= left;
    // Every thread must come here together.
    let sum = sum_span(thread, sum_column(min(left + thread, right), rows[y]), span, x <= last_x);
    if x <= last_x {
        write_cell(x, y, sum);
    }
}
