// A thread for each point of a grid: places it, and fills in the face whose first corner it is. The
// host works out each row's and column's offset, so that all back ends agree to the bit.

#include "mesh/common/params.h"

KERNEL(THREADS)(Params params, const GLOBAL float4 *restrict row_offsets, uint row_offsets_bytes,
                const GLOBAL float4 *restrict column_offsets, uint column_offsets_bytes,
                GLOBAL float4 *restrict new_points, GLOBAL uint4 *restrict new_edge_points) {
    uint point = element(params);
    if (point >= params.end) {
        return;
    }
    uint height = row_offsets_bytes / sizeof(float4), width = column_offsets_bytes / sizeof(float4);
    uint row = point / width, column = point % width;
    new_points[point] = row_offsets[row] + column_offsets[column];
    if (row + 1u < height && column + 1u < width) {
        new_edge_points[point - row] = point + make_uint4(0u, 1u, width + 1u, width);
    }
}
