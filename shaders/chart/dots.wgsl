// A thread for each position of a line: the width of its dot, if no segment shows it.

#import chart/common/polyline
#import raster/common/grid

struct DotParams {
    rows: u32,
    dot: f32,
    line_width: f32,
}

@group(0) @binding(0) var<uniform> params: DotParams;
@group(0) @binding(2) var<storage, read_write> sizes: array<f32>;

@compute @workgroup_size(THREADS)
fn main(
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
) {
    for (var row = first_block(group) + thread; row < params.rows; row += stride(groups)) {
        var size = params.dot;
        if has_point(row + 1u) {
            // The line may never leave a repeated point. If it does, this hides under its cap.
            size = select(0.0, params.line_width, all(polyline[row] == polyline[row + 1u]));
        }
        sizes[row] = select(size, 0.0, has_point(row - 1u));
    }
}
