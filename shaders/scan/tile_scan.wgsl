// Scanning one tile. It stays in registers while the workgroup learns what came before it.

#import scan/tile

@group(0) @binding(3) var<storage, read_write> sums: array<vec4u>;
@group(0) @binding(4) var<storage, read_write> last_sums: array<u32>;

// Rows are spelt out below. With a loop that it does not unroll, a compiler moves this to memory.
var<private> quads: array<vec4u, ROWS>;

// A subgroup owns consecutive quads and takes them a row at a time, so its accesses coalesce.
struct Share {
    tile: u32,
    first_quad: u32,
    width: u32,
}

fn share_of(thread: u32, tile: u32) -> Share {
    let width = 1u << subgroup_bits();
    let lane = thread & (width - 1u);
    return Share(tile, (thread - lane) * ROWS + lane, width);
}

fn load_row(share: Share, row: u32) {
    let at = share.first_quad + row * share.width;
    if share.tile == params.last_tile {
        quads[row] = load_last_quad(at);
    } else {
        quads[row] = values[share.tile * TILE_QUADS + at];
    }
}

fn add_to_quad(sum: u32, quad: vec4u) -> vec4u {
    return vec4(scan_add(sum, quad.x), scan_add(sum, quad.y), scan_add(sum, quad.z), scan_add(sum, quad.w));
}

// Takes the subgroup's sum before the row, and returns its sum after it.
fn scan_row(share: Share, row: u32, start: u32) -> u32 {
    var quad = quads[row];
    quad.y = scan_add(quad.x, quad.y);
    quad.z = scan_add(quad.y, quad.z);
    quad.w = scan_add(quad.z, quad.w);
    let before = subgroup_before(quad.w);
    quads[row] = add_to_quad(scan_add(start, before), select(vec4(0u, quad.xyz), quad, params.inclusive != 0u));
    return scan_add(start, subgroup_last(scan_add(before, quad.w), share.width));
}

fn store_row(share: Share, row: u32, before: u32) {
    let at = share.first_quad + row * share.width;
    let quad = add_to_quad(before, quads[row]);
    if share.tile == params.last_tile {
        store_last(4u * at, quad.x);
        store_last(4u * at + 1u, quad.y);
        store_last(4u * at + 2u, quad.z);
        store_last(4u * at + 3u, quad.w);
    } else {
        sums[share.tile * TILE_QUADS + at] = quad;
    }
}

fn store_last(at: u32, sum: u32) {
    if at < params.last_len {
        last_sums[at] = sum;
    }
}

// Leaves in `quads` the prefix sums within each subgroup, and returns what lies before that.
// Every thread must call this together.
fn scan_tile(thread: u32, share: Share) -> Sums {
    if 0u < ROWS { load_row(share, 0u); } if 1u < ROWS { load_row(share, 1u); } if 2u < ROWS { load_row(share, 2u); } if 3u < ROWS { load_row(share, 3u); }
    if 4u < ROWS { load_row(share, 4u); } if 5u < ROWS { load_row(share, 5u); } if 6u < ROWS { load_row(share, 6u); } if 7u < ROWS { load_row(share, 7u); }
    if 8u < ROWS { load_row(share, 8u); } if 9u < ROWS { load_row(share, 9u); } if 10u < ROWS { load_row(share, 10u); } if 11u < ROWS { load_row(share, 11u); }
    if 12u < ROWS { load_row(share, 12u); } if 13u < ROWS { load_row(share, 13u); } if 14u < ROWS { load_row(share, 14u); } if 15u < ROWS { load_row(share, 15u); }
    if 16u < ROWS { load_row(share, 16u); } if 17u < ROWS { load_row(share, 17u); } if 18u < ROWS { load_row(share, 18u); } if 19u < ROWS { load_row(share, 19u); }
    if 20u < ROWS { load_row(share, 20u); } if 21u < ROWS { load_row(share, 21u); } if 22u < ROWS { load_row(share, 22u); } if 23u < ROWS { load_row(share, 23u); }
    var sum = 0u;
    if 0u < ROWS { sum = scan_row(share, 0u, sum); } if 1u < ROWS { sum = scan_row(share, 1u, sum); } if 2u < ROWS { sum = scan_row(share, 2u, sum); } if 3u < ROWS { sum = scan_row(share, 3u, sum); }
    if 4u < ROWS { sum = scan_row(share, 4u, sum); } if 5u < ROWS { sum = scan_row(share, 5u, sum); } if 6u < ROWS { sum = scan_row(share, 6u, sum); } if 7u < ROWS { sum = scan_row(share, 7u, sum); }
    if 8u < ROWS { sum = scan_row(share, 8u, sum); } if 9u < ROWS { sum = scan_row(share, 9u, sum); } if 10u < ROWS { sum = scan_row(share, 10u, sum); } if 11u < ROWS { sum = scan_row(share, 11u, sum); }
    if 12u < ROWS { sum = scan_row(share, 12u, sum); } if 13u < ROWS { sum = scan_row(share, 13u, sum); } if 14u < ROWS { sum = scan_row(share, 14u, sum); } if 15u < ROWS { sum = scan_row(share, 15u, sum); }
    if 16u < ROWS { sum = scan_row(share, 16u, sum); } if 17u < ROWS { sum = scan_row(share, 17u, sum); } if 18u < ROWS { sum = scan_row(share, 18u, sum); } if 19u < ROWS { sum = scan_row(share, 19u, sum); }
    if 20u < ROWS { sum = scan_row(share, 20u, sum); } if 21u < ROWS { sum = scan_row(share, 21u, sum); } if 22u < ROWS { sum = scan_row(share, 22u, sum); } if 23u < ROWS { sum = scan_row(share, 23u, sum); }
    let ends_subgroup = ((thread + 1u) & (share.width - 1u)) == 0u;
    return workgroup_scan(thread, select(0u, sum, ends_subgroup));
}

fn store_tile(share: Share, before: u32) {
    if 0u < ROWS { store_row(share, 0u, before); } if 1u < ROWS { store_row(share, 1u, before); } if 2u < ROWS { store_row(share, 2u, before); } if 3u < ROWS { store_row(share, 3u, before); }
    if 4u < ROWS { store_row(share, 4u, before); } if 5u < ROWS { store_row(share, 5u, before); } if 6u < ROWS { store_row(share, 6u, before); } if 7u < ROWS { store_row(share, 7u, before); }
    if 8u < ROWS { store_row(share, 8u, before); } if 9u < ROWS { store_row(share, 9u, before); } if 10u < ROWS { store_row(share, 10u, before); } if 11u < ROWS { store_row(share, 11u, before); }
    if 12u < ROWS { store_row(share, 12u, before); } if 13u < ROWS { store_row(share, 13u, before); } if 14u < ROWS { store_row(share, 14u, before); } if 15u < ROWS { store_row(share, 15u, before); }
    if 16u < ROWS { store_row(share, 16u, before); } if 17u < ROWS { store_row(share, 17u, before); } if 18u < ROWS { store_row(share, 18u, before); } if 19u < ROWS { store_row(share, 19u, before); }
    if 20u < ROWS { store_row(share, 20u, before); } if 21u < ROWS { store_row(share, 21u, before); } if 22u < ROWS { store_row(share, 22u, before); } if 23u < ROWS { store_row(share, 23u, before); }
}
