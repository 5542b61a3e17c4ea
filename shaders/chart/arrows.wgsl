// A thread for each vector: an instance of the longest arrow, shortened and thinned, or a dot.

#import chart/common/vector

// `src/chart/geometry/arrows.rs` explains the fields.
struct Params {
    columns: Columns,
    longest: f32,
    least_share: f32,
    dot: f32,
    is_normalized: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(5) var<storage, read_write> positions: array<vec2u>;
@group(0) @binding(6) var<storage, read_write> sizes: array<f32>;
@group(0) @binding(7) var<storage, read_write> axes: array<vec2f>;
@group(0) @binding(8) var<storage, read_write> dots: array<f32>;

@compute @workgroup_size(THREADS)
fn main(
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
) {
    for (var row = first_block(group) + thread; row < params.columns.rows; row += stride(groups)) {
        let vector = load_vector(row);
        let share = select(min(vector.size / params.longest, 1.0), sign(vector.size), params.is_normalized != 0u);
        let is_dot = share < params.least_share;

        let index = params.columns.first_row + row;
        positions[index] = position_bits(Position(load_position(row).pixels, vector.is_shown));
        sizes[index] = select(sqrt(share), 0.0, is_dot);
        axes[index] = share * vector.direction;
        dots[index] = select(0.0, params.dot, is_dot);
    }
}
