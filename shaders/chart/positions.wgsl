// A thread for each row: its position in pixels.

#import chart/common/columns

struct Params {
    columns: Columns,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(5) var<storage, read_write> positions: array<vec2u>;

@compute @workgroup_size(THREADS)
fn main(
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
) {
    for (var row = first_block(group) + thread; row < params.columns.rows; row += stride(groups)) {
        positions[params.columns.first_row + row] = position_bits(load_position(row));
    }
}
