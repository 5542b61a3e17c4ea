// Finds the size of a field's longest vector.

#import chart/common/vector

struct Params {
    columns: Columns,
}

@group(0) @binding(0) var<uniform> params: Params;
// Floats that are not negative sort as their bits do.
@group(0) @binding(5) var<storage, read_write> longest: atomic<u32>;

@compute @workgroup_size(THREADS)
fn main(
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
) {
    var size = 0.0;
    for (var row = first_block(group) + thread; row < params.columns.rows; row += stride(groups)) {
        let vector = load_vector(row);
        size = max(size, select(0.0, vector.size, vector.is_shown));
    }
    if bitcast<u32>(size) > atomicLoad(&longest) {
        atomicMax(&longest, bitcast<u32>(size));
    }
}
