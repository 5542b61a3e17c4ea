// Workgroups stride over their elements, since only the device knows how many there are.
//
// Entry points take their built-in values one by one. Tint counts all of a struct as varying if it
// holds the thread's index, and naga's HLSL loses `num_workgroups` when a struct is passed on.

const THREADS = 256u;

fn first_block(group: vec3u) -> u32 {
    return group.x * THREADS;
}

fn stride(groups: vec3u) -> u32 {
    return groups.x * THREADS;
}
