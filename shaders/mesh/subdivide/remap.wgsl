// A thread for each half-edge: finds its new number, and lists the split ones ahead of the rest.

#import mesh/common/position

@group(0) @binding(1) var<storage> splits_before: array<u32>;
@group(0) @binding(2) var<storage, read_write> edge_map: array<u32>;
@group(0) @binding(3) var<storage, read_write> sources: array<u32>;

@compute @workgroup_size(THREADS)
fn main(thread: Thread) {
    let edge = element(thread);
    if edge >= params.end {
        return;
    }
    let position = position_of(edge);
    let splits = splits_before[position];
    edge_map[edge] = position + splits * params.inserts;
    let is_split = splits_before[position + 1u] > splits;
    sources[select(params.splits + position - splits, splits, is_split)] = edge;
}
