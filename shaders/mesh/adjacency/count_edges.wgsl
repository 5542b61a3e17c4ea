// A thread for each half-edge: counts the edges by how many half-edges they have.

#import mesh/common/params
#import mesh/common/totals
#import scan/workgroup

@group(0) @binding(1) var<storage> uses: array<u32>;

@compute @workgroup_size(THREADS)
fn main(thread: Thread) {
    let edge = element(thread);
    var count = 0u;
    if edge < params.end {
        count = uses[edge];
    }
    if count > 2u {
        atomicMax(&totals.non_manifold_sample, ~edge);
    }
    // A workgroup's three counts fit in ten bits each.
    let kinds = u32(count > 0u) | (u32(count == 1u) << 10u) | (u32(count > 2u) << 20u);
    let sums = workgroup_scan(thread.id.x % THREADS, kinds).total;
    if thread.id.x % THREADS == 0u {
        // Atomics on one word are serialised, so adding nothing is worth avoiding.
        atomicAdd(&totals.edges, sums & 1023u);
        if sums >> 10u != 0u {
            atomicAdd(&totals.boundary_edges, (sums >> 10u) & 1023u);
            atomicAdd(&totals.non_manifold_edges, sums >> 20u);
        }
    }
}
