// A workgroup for each tile: adds it up.

#import scan/tile

@group(0) @binding(3) var<storage, read_write> totals: array<u32>;

@compute @workgroup_size(THREADS)
fn main(@builtin(local_invocation_index) thread: u32, @builtin(workgroup_id) group: vec3u) {
    let total = tile_total(thread, group.x);
    if thread == 0u {
        totals[params.first_tile + group.x] = total;
    }
}
