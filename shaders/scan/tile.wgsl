// A workgroup's share of a device-wide sum, and how it is read.

#import scan/subgroup
#import scan/sums
#import scan/workgroup

const THREADS = 256u;
// Each thread takes this many quads of four values. `tile_scan` spells them out.
const ROWS = 8u;
const TILE_QUADS = THREADS * ROWS;

// A launch covers the part of the input that one binding can hold.
struct Params {
    // The tiles in earlier parts.
    first_tile: u32,
    // Counted within this part.
    last_tile: u32,
    last_len: u32,
    inclusive: u32,
    // Tells this scan's tile statuses from those that earlier scans left.
    epoch: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
// Quads move faster than words, but the last tile may end inside one.
@group(0) @binding(1) var<storage> values: array<vec4u>;
@group(0) @binding(2) var<storage> last_values: array<u32>;

fn load_last_quad(quad: u32) -> vec4u {
    let at = 4u * quad + vec4(0u, 1u, 2u, 3u);
    let safe = min(at, vec4(params.last_len - 1u));
    let found = vec4(last_values[safe.x], last_values[safe.y], last_values[safe.z], last_values[safe.w]);
    return select(vec4(0u), found, at == safe);
}

fn quad_total(quad: vec4u) -> u32 {
    return scan_add(scan_add(quad.x, quad.y), scan_add(quad.z, quad.w));
}

// Every thread must call this together.
fn tile_total(thread: u32, tile: u32) -> u32 {
    var sum = 0u;
    if tile == params.last_tile {
        for (var row = 0u; row < ROWS; row++) {
            sum = scan_add(sum, quad_total(load_last_quad(row * THREADS + thread)));
        }
    } else {
        for (var row = 0u; row < ROWS; row++) {
            sum = scan_add(sum, quad_total(values[tile * TILE_QUADS + row * THREADS + thread]));
        }
    }
    return workgroup_scan(thread, sum).total;
}
