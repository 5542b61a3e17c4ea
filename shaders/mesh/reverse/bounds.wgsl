// A thread for each place in traversal order: the last of a loop writes where the next one starts.

#import mesh/common/params

@group(0) @binding(1) var<storage> loop_marks: array<u32>;
@group(0) @binding(2) var<storage> position_loops: array<u32>;
@group(0) @binding(3) var<storage, read_write> loop_starts: array<u32>;

@compute @workgroup_size(THREADS)
fn main(thread: Thread) {
    let position = element(thread);
    if position >= params.end {
        return;
    }
    if loop_marks[position] != 0u || position + 1u == params.half_edges {
        loop_starts[position_loops[position] + 1u] = position + 1u;
    }
}
