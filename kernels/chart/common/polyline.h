// The positions of a line in pixels, where NaN is a gap.

#include "chart/common/grid.h"

#define NO_POINT make_float2(as_float(0x7fc00000u), as_float(0x7fc00000u))

// Rows before the first and after the last are gaps too.
INLINE float2 point_at(const GLOBAL float2 *polyline, uint rows, uint row) {
    return row < rows ? polyline[row] : NO_POINT;
}

INLINE bool is_point(float2 position) {
    return (as_uint(position.x) & 0x7f800000u) != 0x7f800000u;
}

INLINE bool is_same(float2 a, float2 b) {
    return a.x == b.x && a.y == b.y;
}
