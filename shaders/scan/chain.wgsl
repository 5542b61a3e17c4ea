// A workgroup for each tile: the whole integer scan in one pass over memory.
//
// Each tile publishes its total, looks back over the statuses before it until it meets a finished
// prefix, and publishes its own prefix. When a status is late, the waiting workgroup adds up that
// tile itself, so none depends on another's progress ("Decoupled Fallback": Smith, Levien and
// Owens, 2025).

#import scan/tile_scan

// How many earlier tiles are looked at together, a thread each.
const WINDOW = 64u;
// How often in a row a status is found missing before its tile counts as stalled.
const MAX_SPINS = 64u;
// For tests: only tiles at multiples of this publish anything.
const PUBLISH_STRIDE = 1u;

const PENDING = 0u;
const TOTAL = 1u;
const PREFIX = 2u;
const STATES = 4u;

struct TileStatus {
    // Tiles are assigned in the order that workgroups start, so an earlier one is always under way.
    next_tile: atomic<u32>,
    unused: u32,
    // Atomics order nothing but themselves, so each word has the epoch, the state and half of the sum.
    statuses: array<array<atomic<u32>, 2>>,
}

struct Status {
    state: u32,
    sum: u32,
}

@group(0) @binding(5) var<storage, read_write> tile_status: TileStatus;

var<workgroup> assigned_tile: u32;
// The first thread whose status ends a step of the look-back, times STATES, plus that status's
// state.
var<workgroup> nearest_stop: atomic<u32>;
var<workgroup> sum_before: atomic<u32>;

fn publish(thread: u32, tile: u32, state: u32, sum: u32) {
    let is_silent = (tile % PUBLISH_STRIDE != 0u) & (tile != params.first_tile + params.last_tile);
    if (thread < 2u) & !is_silent {
        let half = select(sum & 0xffffu, sum >> 16u, thread == 1u);
        // The maximum keeps a late total from replacing a prefix.
        atomicMax(&tile_status.statuses[tile][thread], ((params.epoch * STATES + state) << 16u) | half);
    }
}

fn read_status(tile: u32) -> Status {
    let low = atomicLoad(&tile_status.statuses[tile][0]);
    let high = atomicLoad(&tile_status.statuses[tile][1]);
    let tag = low >> 16u;
    let is_whole = (tag == (high >> 16u)) & (tag / STATES == params.epoch);
    return Status(select(PENDING, tag % STATES, is_whole), select(0u, (high << 16u) | (low & 0xffffu), is_whole));
}

// The sum of all tiles before `tile`. Every thread must call this together.
fn look_back(thread: u32, tile: u32) -> u32 {
    var sum = 0u;
    // The tiles from here on are in the threads' sums.
    var reached = tile;
    var spins = 0u;
    while reached > 0u {
        if thread == 0u {
            atomicStore(&nearest_stop, WINDOW * STATES);
        }
        workgroupBarrier();
        let window = min(WINDOW, reached);
        var published = 0u;
        if thread < window {
            let seen = read_status(reached - 1u - thread);
            published = seen.sum;
            if (seen.state != TOTAL) | (thread + 1u == window) {
                atomicMin(&nearest_stop, thread * STATES + seen.state);
            }
        }
        let stop = workgroupUniformLoad(&nearest_stop);
        sum += select(0u, published, thread <= stop / STATES);
        reached -= stop / STATES;
        spins = select(0u, spins, stop / STATES == 0u) + 1u;
        if stop % STATES != PENDING {
            reached = select(reached - 1u, 0u, stop % STATES == PREFIX);
            spins = 0u;
        } else if spins == MAX_SPINS {
            reached -= 1u;
            spins = 0u;
            let total = tile_total(thread, reached - params.first_tile);
            publish(thread, reached, TOTAL, total);
            sum += select(0u, total, thread == 0u);
        }
    }
    if thread < WINDOW {
        atomicAdd(&sum_before, sum);
    }
    return workgroupUniformLoad(&sum_before);
}

@compute @workgroup_size(THREADS)
fn main(@builtin(local_invocation_index) thread: u32) {
    if thread == 0u {
        let next = atomicAdd(&tile_status.next_tile, 1u);
        if next == params.last_tile {
            atomicStore(&tile_status.next_tile, 0u);
        }
        assigned_tile = next;
        atomicStore(&sum_before, 0u);
    }
    // Not read back from the stripe, which Tint counts as varying between threads.
    let tile_in_part = workgroupUniformLoad(&assigned_tile);
    let tile = params.first_tile + tile_in_part;
    let stripe = stripe_of(thread, tile_in_part);
    let within = scan_tile(thread, stripe);
    publish(thread, tile, TOTAL, within.total);
    let before = look_back(thread, tile);
    publish(thread, tile, PREFIX, before + within.total);
    store_tile(stripe, before + within.before);
}
