// Scanning one tile. It stays in registers while the workgroup learns what came before it.

#import scan/tile

@group(0) @binding(3) var<storage, read_write> sums: array<vec4u>;
@group(0) @binding(4) var<storage, read_write> last_sums: array<u32>;

// Rows are spelt out below. With a loop that it does not unroll, a compiler moves this to memory.
var<private> quads: array<vec4u, ROWS>;

// A subgroup owns consecutive quads and takes them a row at a time, so its accesses coalesce.
struct Stripe {
    tile: u32,
    first_quad: u32,
    width: u32,
}

fn stripe_of(thread: u32, tile: u32) -> Stripe {
    let width = 1u << subgroup_bits();
    let lane = thread & (width - 1u);
    return Stripe(tile, (thread - lane) * ROWS + lane, width);
}

fn load_row(stripe: Stripe, row: u32) {
    let at = stripe.first_quad + row * stripe.width;
    if stripe.tile == params.last_tile {
        quads[row] = load_last_quad(at);
    } else {
        quads[row] = values[stripe.tile * TILE_QUADS + at];
    }
}

fn add_to_quad(sum: u32, quad: vec4u) -> vec4u {
    return vec4(scan_add(sum, quad.x), scan_add(sum, quad.y), scan_add(sum, quad.z), scan_add(sum, quad.w));
}

// Takes the subgroup's sum before the row, and returns its sum after it.
fn scan_row(stripe: Stripe, row: u32, start: u32) -> u32 {
    var quad = quads[row];
    quad.y = scan_add(quad.x, quad.y);
    quad.z = scan_add(quad.y, quad.z);
    quad.w = scan_add(quad.z, quad.w);
    let before = subgroup_before(quad.w);
    quads[row] = add_to_quad(scan_add(start, before), select(vec4(0u, quad.xyz), quad, params.inclusive != 0u));
    return scan_add(start, subgroup_last(scan_add(before, quad.w), stripe.width));
}

fn store_row(stripe: Stripe, row: u32, before: u32) {
    let at = stripe.first_quad + row * stripe.width;
    let quad = add_to_quad(before, quads[row]);
    if stripe.tile == params.last_tile {
        store_last(4u * at, quad.x);
        store_last(4u * at + 1u, quad.y);
        store_last(4u * at + 2u, quad.z);
        store_last(4u * at + 3u, quad.w);
    } else {
        sums[stripe.tile * TILE_QUADS + at] = quad;
    }
}

fn store_last(at: u32, sum: u32) {
    if at < params.last_len {
        last_sums[at] = sum;
    }
}

// Leaves in `quads` the prefix sums within each subgroup, and returns what lies before that.
// Every thread must call this together.
fn scan_tile(thread: u32, stripe: Stripe) -> Sums {
    load_row(stripe, 0u);
    load_row(stripe, 1u);
    load_row(stripe, 2u);
    load_row(stripe, 3u);
    load_row(stripe, 4u);
    load_row(stripe, 5u);
    load_row(stripe, 6u);
    load_row(stripe, 7u);
    var sum = 0u;
    sum = scan_row(stripe, 0u, sum);
    sum = scan_row(stripe, 1u, sum);
    sum = scan_row(stripe, 2u, sum);
    sum = scan_row(stripe, 3u, sum);
    sum = scan_row(stripe, 4u, sum);
    sum = scan_row(stripe, 5u, sum);
    sum = scan_row(stripe, 6u, sum);
    sum = scan_row(stripe, 7u, sum);
    let ends_subgroup = ((thread + 1u) & (stripe.width - 1u)) == 0u;
    return workgroup_scan(thread, select(0u, sum, ends_subgroup));
}

fn store_tile(stripe: Stripe, before: u32) {
    store_row(stripe, 0u, before);
    store_row(stripe, 1u, before);
    store_row(stripe, 2u, before);
    store_row(stripe, 3u, before);
    store_row(stripe, 4u, before);
    store_row(stripe, 5u, before);
    store_row(stripe, 6u, before);
    store_row(stripe, 7u, before);
}
