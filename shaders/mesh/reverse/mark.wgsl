// A thread for each loop: finds where it starts in traversal order, and marks the place before.
// The marks' prefix sum is the rank of the loop at each place.

#import mesh/common/position

@group(0) @binding(1) var<storage> loop_first_edges: array<u32>;
@group(0) @binding(2) var<storage, read_write> new_loop_first_edges: array<u32>;
@group(0) @binding(3) var<storage, read_write> loop_marks: array<u32>;

@compute @workgroup_size(THREADS)
fn main(thread: Thread) {
    let index = element(thread);
    if index >= params.end {
        return;
    }
    let start = position_of(loop_first_edges[index]);
    new_loop_first_edges[index] = start;
    if start > 0u {
        loop_marks[start - 1u] = 1u;
    }
}
