// A thread for each half-edge: finds its edge's first new point, and lists the owners.

#import mesh/common/position

@group(0) @binding(1) var<storage> leaders: array<u32>;
@group(0) @binding(2) var<storage> owner_keys: array<u32>;
@group(0) @binding(3) var<storage> owners_before: array<u32>;
@group(0) @binding(4) var<storage, read_write> first_new_points: array<u32>;
@group(0) @binding(5) var<storage, read_write> owners: array<u32>;

@compute @workgroup_size(THREADS)
fn main(thread: Thread) {
    let edge = element(thread);
    if edge >= params.end {
        return;
    }
    let owner_key = owner_keys[leaders[edge]];
    if owner_key == 0u {
        first_new_points[edge] = NONE;
        return;
    }
    let rank = owners_before[~owner_key];
    first_new_points[edge] = params.points + rank * params.inserts;
    if ~owner_key == position_of(edge) {
        owners[rank] = edge;
    }
}
