// A workgroup for each tile: scans it, starting from a sum that an earlier launch worked out.

#import scan/tile_scan

// The exclusive prefix sums of the tiles' totals.
@group(0) @binding(5) var<storage> starts: array<u32>;

@compute @workgroup_size(THREADS)
fn main(@builtin(local_invocation_index) thread: u32, @builtin(workgroup_id) group: vec3u) {
    let stripe = stripe_of(thread, group.x);
    let within = scan_tile(thread, stripe);
    store_tile(stripe, scan_add(starts[params.first_tile + group.x], within.before));
}
