// Workgroups stride over their elements, since only the device knows how many there are.

const THREADS = 256u;

struct Grid {
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
}

fn first_block(grid: Grid) -> u32 {
    return grid.group.x * THREADS;
}

fn stride(grid: Grid) -> u32 {
    return grid.groups.x * THREADS;
}
