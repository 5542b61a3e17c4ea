// A workgroup for each row or column: running sums, from which a box of any width is one difference.

#include "raster/filter/step.h"
#include "scan/workgroup.h"

// Each thread sums this many texels by itself, to make fewer scans.
#define RUN 4

KERNEL(THREADS)(FilterStep params, const GLOBAL uint2 *restrict planes, GLOBAL uint4 *restrict sums) {
    SHARED ScanRoom room;
    uint thread = thread_index();
    int2 axis = blur_axis(params), line = (1 - axis) * (int)group_index();
    int count = axis.x ? params.size.x : params.size.y;
    uint4 carried = make_uint4(0u, 0u, 0u, 0u);
    for (int block = 0; block < count; block += RUN * THREADS) {
        int first = block + RUN * thread;
        uint4 through[RUN], own = make_uint4(0u, 0u, 0u, 0u);
        UNROLL for (int i = 0; i < RUN; i++) {
            own += split_shorts(load_texel(params, planes, params.inputs.x, line + axis * (first + i)));
            through[i] = own;
        }
        Sums red = workgroup_scan(&room, thread, own.x), green = workgroup_scan(&room, thread, own.y);
        Sums blue = workgroup_scan(&room, thread, own.z), alpha = workgroup_scan(&room, thread, own.w);
        uint4 before = carried + make_uint4(red.before, green.before, blue.before, alpha.before);
        carried += make_uint4(red.total, green.total, blue.total, alpha.total);
        UNROLL for (int i = 0; i < RUN; i++) {
            if (first + i < count) {
                sums[texel_index(params, 0u, line + axis * (first + i))] = before + through[i];
            }
        }
    }
}
