// A thread for each row: its marker's width in pixels, or zero.

#import chart/common/columns

// If not zero, the column maps to the square of the width, which is raised to this.
const LEAST_AREA = 0u;

struct Params {
    columns: Columns,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(5) var<storage, read_write> sizes: array<f32>;

@compute @workgroup_size(THREADS)
fn main(
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
) {
    for (var row = first_block(group) + thread; row < params.columns.rows; row += stride(groups)) {
        let size = max(load(0u, row).value, 0.0);
        let of_area = sqrt(max(size, f32(LEAST_AREA)));
        sizes[params.columns.first_row + row] = select(size, of_area, LEAST_AREA != 0u && size > 0.0);
    }
}
