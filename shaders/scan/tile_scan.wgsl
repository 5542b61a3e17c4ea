// Scanning one tile. It stays in registers while the workgroup learns what came before it.

#import scan/tile

@group(0) @binding(3) var<storage, read_write> sums: array<vec4u>;
@group(0) @binding(4) var<storage, read_write> last_sums: array<u32>;

var<private> quads: array<vec4u, ROWS>;

// A subgroup owns consecutive quads and takes them a row at a time, so its accesses coalesce.
fn quad_of(thread: u32, row: u32) -> u32 {
    let width = subgroup_width();
    return (thread / width * ROWS + row) * width + thread % width;
}

fn load_tile(thread: u32, tile: u32) {
    let first = quad_of(thread, 0u);
    let width = subgroup_width();
    if tile == params.last_tile {
        for (var row = 0u; row < ROWS; row++) {
            quads[row] = load_last_quad(first + row * width);
        }
    } else {
        for (var row = 0u; row < ROWS; row++) {
            quads[row] = values[tile * TILE_QUADS + first + row * width];
        }
    }
}

fn add_to_quad(sum: u32, quad: vec4u) -> vec4u {
    return vec4(scan_add(sum, quad.x), scan_add(sum, quad.y), scan_add(sum, quad.z), scan_add(sum, quad.w));
}

// Leaves in `quads` the prefix sums within each subgroup, and returns what lies before that.
// Every thread must call this together.
fn scan_tile(thread: u32, tile: u32) -> Sums {
    load_tile(thread, tile);
    var rows_before = 0u;
    for (var row = 0u; row < ROWS; row++) {
        var quad = quads[row];
        quad.y = scan_add(quad.x, quad.y);
        quad.z = scan_add(quad.y, quad.z);
        quad.w = scan_add(quad.z, quad.w);
        let before = scan_add(rows_before, subgroup_before(quad.w));
        rows_before = scan_add(rows_before, subgroup_total(quad.w));
        quads[row] = add_to_quad(before, select(vec4(0u, quad.xyz), quad, params.inclusive != 0u));
    }
    let ends_subgroup = (thread + 1u) % subgroup_width() == 0u;
    return workgroup_scan(thread, select(0u, rows_before, ends_subgroup));
}

fn store_tile(thread: u32, tile: u32, before: u32) {
    let first = quad_of(thread, 0u);
    let width = subgroup_width();
    if tile == params.last_tile {
        for (var row = 0u; row < ROWS; row++) {
            let quad = add_to_quad(before, quads[row]);
            let at = 4u * (first + row * width);
            for (var i = 0u; i < 4u; i++) {
                if at + i < params.last_len {
                    last_sums[at + i] = quad[i];
                }
            }
        }
    } else {
        for (var row = 0u; row < ROWS; row++) {
            sums[tile * TILE_QUADS + first + row * width] = add_to_quad(before, quads[row]);
        }
    }
}
