// A thread for each half-edge: if it is selected, claims its edge. The claim is the complement of
// its position, so the earliest is the greatest and zero means unclaimed.

#import mesh/common/position

@group(0) @binding(1) var<storage> edge_selection: array<u32>;
@group(0) @binding(2) var<storage> leaders: array<u32>;
@group(0) @binding(3) var<storage, read_write> claims: array<atomic<u32>>;

@compute @workgroup_size(THREADS)
fn main(thread: Thread) {
    let edge = element(thread);
    if edge >= params.end {
        return;
    }
    if params.splits_all != 0u || edge_selection[edge] != 0u {
        atomicMax(&claims[leaders[edge]], ~position_of(edge));
    }
}
