// Shares uneven work out over a workgroup: one thread may own a thousand tasks and the rest none.

#import raster/common/grid
#import scan/workgroup

var<workgroup> first_tasks: array<u32, THREADS>;

struct Task {
    // The thread that asked for it.
    owner: u32,
    // Its number among the owner's tasks.
    index: u32,
}

// Pools each thread's tasks and returns their total. Every thread must call this together.
// Whatever owners put in workgroup memory beforehand is visible afterwards.
fn pool_tasks(thread: u32, tasks: u32) -> u32 {
    let sums = workgroup_scan(thread, tasks);
    first_tasks[thread] = sums.before;
    workgroupBarrier();
    return sums.total;
}

fn pooled_task(number: u32) -> Task {
    var owner = 0u;
    for (var jump = THREADS / 2u; jump > 0u; jump /= 2u) {
        owner += select(0u, jump, first_tasks[owner + jump] <= number);
    }
    return Task(owner, number - first_tasks[owner]);
}
