#import mesh/common/params

@group(0) @binding(8) var<storage> positions: array<u32>;

// A half-edge's place in traversal order.
fn position_of(edge: u32) -> u32 {
    if params.is_shuffled != 0u {
        return positions[edge];
    }
    return edge;
}
