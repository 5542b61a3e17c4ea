// A thread for each half-edge: on the boundary, appends each of its ends to the other's list of
// neighbours. The two in a list are only summed, so their order does not matter.

#import mesh/common/params

@group(0) @binding(1) var<storage> uses: array<u32>;
@group(0) @binding(2) var<storage> edge_points: array<u32>;
@group(0) @binding(3) var<storage> ends: array<u32>;
@group(0) @binding(4) var<storage, read_write> neighbour_counts: array<atomic<u32>>;
@group(0) @binding(5) var<storage, read_write> boundary_neighbours: array<u32>;

fn add_neighbour(point: u32, neighbour: u32) {
    let rank = atomicAdd(&neighbour_counts[point], 1u);
    if rank < 2u {
        boundary_neighbours[2u * point + rank] = neighbour;
    }
}

@compute @workgroup_size(THREADS)
fn main(thread: Thread) {
    let edge = element(thread);
    if edge >= params.end {
        return;
    }
    if uses[edge] == 1u {
        add_neighbour(edge_points[edge], ends[edge]);
        add_neighbour(ends[edge], edge_points[edge]);
    }
}
