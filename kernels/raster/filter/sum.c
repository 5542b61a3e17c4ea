// A workgroup for a row or column at a time, in the jobs that are at a wide box: prefix sums, from
// which a box of any width is one difference.

#include "raster/filter/step.h"
#include "scan/workgroup.h"

// Each thread sums this many texels by itself, to make fewer scans.
#define RUN 4

KERNEL(THREADS)(Params params, const GLOBAL FilterJob *restrict jobs, const GLOBAL FilterStep *restrict steps,
                const GLOBAL uint2 *restrict planes, GLOBAL uint4 *restrict sums) {
    SHARED ScanStorage storage;
    uint thread = thread_index();
    FilterJob job = own_job(params, jobs);
    const GLOBAL FilterStep *current = &steps[job.first_step + params.step_index];
    Operand operand = current->operands[0];
    int2 axis = blur_axis(current->mode);
    int count = axis.x ? job.size.x : job.size.y;
    int lines = current->op != WIDE_BOX ? 0 : axis.x ? job.size.y : job.size.x;
    // One loop runs over the blocks of all its lines, which keeps the barriers at one depth.
    uint4 carried = make_uint4(0u, 0u, 0u, 0u);
    for (int line = group_index() - job.first_group, block = 0; line < lines;) {
        int2 start = (1 - axis) * line;
        int first = block + RUN * thread;
        uint4 through[RUN], own = make_uint4(0u, 0u, 0u, 0u);
        UNROLL for (int i = 0; i < RUN; i++) {
            own += split_shorts(load_texel(job, planes, operand, start + axis * (first + i)));
            through[i] = own;
        }
        Sums red = workgroup_scan(&storage, thread, own.x), green = workgroup_scan(&storage, thread, own.y);
        Sums blue = workgroup_scan(&storage, thread, own.z), alpha = workgroup_scan(&storage, thread, own.w);
        uint4 before = carried + make_uint4(red.before, green.before, blue.before, alpha.before);
        carried += make_uint4(red.total, green.total, blue.total, alpha.total);
        UNROLL for (int i = 0; i < RUN; i++) {
            if (first + i < count) {
                sums[job.first_sum + texel_index(job, start + axis * (first + i))] = before + through[i];
            }
        }
        block += RUN * THREADS;
        if (block >= count) {
            line += job.groups;
            block = 0;
            carried = make_uint4(0u, 0u, 0u, 0u);
        }
    }
}
