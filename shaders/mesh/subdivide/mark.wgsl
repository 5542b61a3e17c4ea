// A thread for each half-edge, and one more: marks in traversal order whether it is split and
// whether it owns its edge. The last, empty mark makes each prefix sum end in its total.

#import mesh/common/position

@group(0) @binding(1) var<storage> leaders: array<u32>;
@group(0) @binding(2) var<storage> owner_keys: array<u32>;
@group(0) @binding(3) var<storage, read_write> split_marks: array<u32>;
@group(0) @binding(4) var<storage, read_write> owner_marks: array<u32>;

@compute @workgroup_size(THREADS)
fn main(thread: Thread) {
    let edge = element(thread);
    if edge >= params.end {
        return;
    }
    var position = edge;
    var owner_key = 0u;
    if edge < params.half_edges {
        position = position_of(edge);
        owner_key = owner_keys[leaders[edge]];
    }
    split_marks[position] = u32(owner_key != 0u);
    owner_marks[position] = u32(owner_key == ~position);
}
