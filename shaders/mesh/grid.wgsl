// A thread for each point of a grid: places it, and fills in the face whose first corner it is. The
// host works out each row's and column's offset, so that all back ends agree to the bit.

#import mesh/common/params

@group(0) @binding(1) var<storage> row_offsets: array<vec4f>;
@group(0) @binding(2) var<storage> column_offsets: array<vec4f>;
@group(0) @binding(3) var<storage, read_write> new_points: array<vec4f>;
@group(0) @binding(4) var<storage, read_write> new_edge_points: array<vec4u>;

@compute @workgroup_size(THREADS)
fn main(thread: Thread) {
    let point = element(thread);
    if point >= params.end {
        return;
    }
    let width = arrayLength(&column_offsets);
    let row = point / width;
    let column = point % width;
    new_points[point] = row_offsets[row] + column_offsets[column];
    if row + 1u < arrayLength(&row_offsets) && column + 1u < width {
        new_edge_points[point - row] = point + vec4(0u, 1u, width + 1u, width);
    }
}
