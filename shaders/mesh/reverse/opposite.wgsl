#import mesh/common/position

@group(0) @binding(1) var<storage> position_loops: array<u32>;
@group(0) @binding(2) var<storage> loop_starts: array<u32>;

// The new half-edge that runs against an old one, and its successor, which starts where the old
// one does.
struct Opposite {
    edge: u32,
    next: u32,
}

fn opposite_of(edge: u32) -> Opposite {
    let position = position_of(edge);
    let rank = position_loops[position];
    let start = loop_starts[rank];
    let opposite = start + (loop_starts[rank + 1u] - 1u - position);
    return Opposite(opposite, select(opposite + 1u, start, position == start));
}
