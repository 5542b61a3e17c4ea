// A thread for each half-edge: adds one to its leader's uses, and keeps the highest other half-edge
// on the edge with an atomic maximum.

#import mesh/common/params

@group(0) @binding(1) var<storage> leaders: array<u32>;
@group(0) @binding(2) var<storage, read_write> uses: array<atomic<u32>>;
@group(0) @binding(3) var<storage, read_write> partners: array<atomic<u32>>;

@compute @workgroup_size(THREADS)
fn main(thread: Thread) {
    let edge = element(thread);
    if edge >= params.end {
        return;
    }
    let leader = leaders[edge];
    atomicAdd(&uses[leader], 1u);
    if edge != leader {
        atomicMax(&partners[leader], edge);
    }
}
