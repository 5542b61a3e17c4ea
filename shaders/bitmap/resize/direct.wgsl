// For small windows: a thread adds up each of a few windows, one below the other, by itself.

#import bitmap/resize/pass

const ROWS_PER_GROUP = 8u;

fn resize_directly(thread: u32, group: u32) {
    let x = group % params.groups_per_row * THREADS + thread;
    if x >= params.target_width {
        return;
    }
    let across = columns[x];
    let top = params.first_row + group / params.groups_per_row * ROWS_PER_GROUP;
    for (var y = top; y < min(top + ROWS_PER_GROUP, params.end_row); y++) {
        write_cell(x, y, sum_window(across, rows[y]));
    }
}
