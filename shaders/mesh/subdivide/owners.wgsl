// A thread for each half-edge: finds each edge's owner with an atomic maximum over the selected
// ones. The key is the complement of the position, so the earliest wins and zero means none.

#import mesh/common/position

@group(0) @binding(1) var<storage> edge_selection: array<u32>;
@group(0) @binding(2) var<storage> leaders: array<u32>;
@group(0) @binding(3) var<storage, read_write> owner_keys: array<atomic<u32>>;

@compute @workgroup_size(THREADS)
fn main(thread: Thread) {
    let edge = element(thread);
    if edge >= params.end {
        return;
    }
    if params.splits_all != 0u || edge_selection[edge] != 0u {
        atomicMax(&owner_keys[leaders[edge]], ~position_of(edge));
    }
}
