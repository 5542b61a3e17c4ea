// A thread for each row: its marker's width in pixels, or zero.

#import chart/common/columns

// Whether the column maps to the square of the width.
const IS_AREA = 0u;

struct Params {
    columns: Columns,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(5) var<storage, read_write> sizes: array<f32>;

@compute @workgroup_size(THREADS)
fn main(grid: Grid) {
    for (var row = first_block(grid) + grid.thread; row < params.columns.rows; row += stride(grid)) {
        let size = max(load(0u, row).value, 0.0);
        sizes[params.columns.first_row + row] = select(size, sqrt(size), IS_AREA != 0u);
    }
}
