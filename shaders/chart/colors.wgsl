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
fn main(
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
) {
    for (var row = first_block(group) + thread; row < params.columns.rows; row += stride(groups)) {
        colors[params.columns.first_row + row] = pack4x8unorm(shade(row));
    }
}
