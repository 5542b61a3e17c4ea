// Counts each row into the cell that it falls in.

#import chart/common/columns

struct Params {
    columns: Columns,
    cells: vec2u,
    padding: vec2u,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(5) var<storage, read_write> counts: array<atomic<u32>>;

@compute @workgroup_size(THREADS)
fn main(grid: Grid) {
    // Atomics on one cell run one after another, so a thread adds up its repeats first.
    var cell = 0u;
    var repeats = 0u;
    for (var row = first_block(grid) + grid.thread; row < params.columns.rows; row += stride(grid)) {
        let position = load_position(row);
        if !position.is_shown || any(position.pixels < vec2f()) || any(position.pixels > vec2f(params.cells)) {
            continue;
        }
        let at = min(vec2u(position.pixels), params.cells - 1u);
        let next = at.y * params.cells.x + at.x;
        if next != cell && repeats > 0u {
            atomicAdd(&counts[cell], repeats);
            repeats = 0u;
        }
        cell = next;
        repeats++;
    }
    if repeats > 0u {
        atomicAdd(&counts[cell], repeats);
    }
}
