// A thread for each row: its colour.

#import chart/common/shade

struct Params {
    columns: Columns,
    colors: u32,
    missing: u32,
    padding: vec2u,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(6) var<storage, read_write> colors: array<u32>;

@compute @workgroup_size(THREADS)
fn main(grid: Grid) {
    for (var row = first_block(grid) + grid.thread; row < params.columns.rows; row += stride(grid)) {
        colors[params.columns.first_row + row] = pack4x8unorm(shade(row));
    }
}
