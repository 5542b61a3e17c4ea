// What the passes that sort each point's group of half-edges have in common.

#import mesh/common/params

// Whether to sort by end point first, or by number alone.
const BY_END = 1u;

@group(0) @binding(1) var<storage> edge_points: array<u32>;
@group(0) @binding(2) var<storage> first_edges: array<u32>;
@group(0) @binding(3) var<storage> ends: array<u32>;
@group(0) @binding(4) var<storage> unsorted: array<u32>;
@group(0) @binding(5) var<storage, read_write> sorted: array<u32>;
@group(0) @binding(6) var<storage, read_write> sorted_ends: array<u32>;

struct Key {
    end: u32,
    edge: u32,
}

struct Slots {
    first: u32,
    end: u32,
}

fn key_at(slot: u32) -> Key {
    let edge = unsorted[slot];
    if BY_END == 0u {
        return Key(0u, edge);
    }
    return Key(ends[edge], edge);
}

fn precedes(a: Key, b: Key) -> bool {
    return select(a.end < b.end, a.edge < b.edge, a.end == b.end);
}

fn group_of(key: Key) -> Slots {
    let point = edge_points[key.edge];
    return Slots(first_edges[point], first_edges[point + 1u]);
}

fn put(slot: u32, key: Key) {
    sorted[slot] = key.edge;
    if BY_END != 0u {
        sorted_ends[slot] = key.end;
    }
}
