// A thread for each half-edge: on the boundary, makes each of its ends known to the other. Two
// neighbours are only ever added, so their order does not matter.

#import mesh/common/params

@group(0) @binding(1) var<storage> uses: array<u32>;
@group(0) @binding(2) var<storage> edge_points: array<u32>;
@group(0) @binding(3) var<storage> ends: array<u32>;
@group(0) @binding(4) var<storage, read_write> rim_counts: array<atomic<u32>>;
@group(0) @binding(5) var<storage, read_write> rims: array<u32>;

fn introduce(point: u32, neighbour: u32) {
    let ticket = atomicAdd(&rim_counts[point], 1u);
    if ticket < 2u {
        rims[2u * point + ticket] = neighbour;
    }
}

@compute @workgroup_size(THREADS)
fn main(thread: Thread) {
    let edge = element(thread);
    if edge >= params.end {
        return;
    }
    if uses[edge] == 1u {
        introduce(edge_points[edge], ends[edge]);
        introduce(ends[edge], edge_points[edge]);
    }
}
