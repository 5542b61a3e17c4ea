#import mesh/common/params

@group(0) @binding(1) var<storage> first_edges: array<u32>;
@group(0) @binding(2) var<storage> edges_by_end: array<u32>;
@group(0) @binding(3) var<storage> sorted_ends: array<u32>;

// The lowest half-edge from `start` to `end`, or NONE.
fn find(start: u32, end: u32) -> u32 {
    let limit = first_edges[start + 1u];
    var low = first_edges[start];
    var high = limit;
    while low < high {
        let middle = (low + high) / 2u;
        if sorted_ends[middle] < end {
            low = middle + 1u;
        } else {
            high = middle;
        }
    }
    if low == limit || sorted_ends[low] != end {
        return NONE;
    }
    return edges_by_end[low];
}
