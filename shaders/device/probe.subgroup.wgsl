// Counts the threads that sit where the subgroup forms expect them: in a full subgroup of
// consecutive threads. A device that falls short of all 256 gets the portable forms.

@group(0) @binding(0) var<storage, read_write> regular_lanes: atomic<u32>;

@compute @workgroup_size(256)
fn main(
    @builtin(local_invocation_index) thread: u32,
    @builtin(subgroup_invocation_id) lane: u32,
    @builtin(subgroup_size) width: u32,
) {
    let is_full = subgroupAdd(1u) == width;
    let is_consecutive = subgroupBroadcastFirst(thread) + lane == thread && lane == thread % width;
    if is_full && is_consecutive && width >= 4u {
        atomicAdd(&regular_lanes, 1u);
    }
}
