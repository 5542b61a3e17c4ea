// A workgroup for each tile: the whole integer scan in one pass over memory.
//
// Each tile posts its total, adds up the posts before it until it meets a finished prefix, and
// posts its own prefix. When a post is late, the waiting workgroup adds up that tile itself, so
// none depends on another's progress ("Decoupled Fallback": Smith, Levien and Owens, 2025).

#import scan/tile_scan

// How many earlier tiles are looked at together, a thread each.
const WINDOW = 64u;
// How often in a row a post is found missing before its tile counts as stalled.
const PATIENCE = 64u;
// For tests: only tiles at multiples of this post anything.
const POSTING_STRIDE = 1u;

const PENDING = 0u;
const TOTAL = 1u;
const PREFIX = 2u;
const STATES = 4u;

struct Board {
    // Tiles are dealt out in the order that workgroups start, so an earlier one is always under way.
    next_tile: atomic<u32>,
    unused: u32,
    // Atomics order nothing but themselves, so each word has the epoch, the state and half of the sum.
    posts: array<array<atomic<u32>, 2>>,
}

struct Post {
    state: u32,
    sum: u32,
}

@group(0) @binding(5) var<storage, read_write> board: Board;

var<workgroup> dealt_tile: u32;
// The first thread whose post ends a step of the look back, times STATES, plus that post's state.
var<workgroup> nearest_stop: atomic<u32>;
var<workgroup> sum_before: atomic<u32>;

fn post(thread: u32, tile: u32, state: u32, sum: u32) {
    let is_silent = (tile % POSTING_STRIDE != 0u) & (tile != params.first_tile + params.last_tile);
    if (thread < 2u) & !is_silent {
        let half = select(sum & 0xffffu, sum >> 16u, thread == 1u);
        // The maximum keeps a latecomer's total from replacing a prefix.
        atomicMax(&board.posts[tile][thread], ((params.epoch * STATES + state) << 16u) | half);
    }
}

fn read_post(tile: u32) -> Post {
    let low = atomicLoad(&board.posts[tile][0]);
    let high = atomicLoad(&board.posts[tile][1]);
    let tag = low >> 16u;
    let is_whole = (tag == (high >> 16u)) & (tag / STATES == params.epoch);
    return Post(select(PENDING, tag % STATES, is_whole), select(0u, (high << 16u) | (low & 0xffffu), is_whole));
}

// The sum of all tiles before `tile`. Every thread must call this together.
fn look_back(thread: u32, tile: u32) -> u32 {
    var sum = 0u;
    // The tiles from here on are in the threads' sums.
    var reached = tile;
    var misses = 0u;
    while reached > 0u {
        if thread == 0u {
            atomicStore(&nearest_stop, WINDOW * STATES);
        }
        workgroupBarrier();
        let window = min(WINDOW, reached);
        var posted = 0u;
        if thread < window {
            let seen = read_post(reached - 1u - thread);
            posted = seen.sum;
            if (seen.state != TOTAL) | (thread + 1u == window) {
                atomicMin(&nearest_stop, thread * STATES + seen.state);
            }
        }
        let stop = workgroupUniformLoad(&nearest_stop);
        sum += select(0u, posted, thread <= stop / STATES);
        reached -= stop / STATES;
        misses = select(0u, misses, stop / STATES == 0u) + 1u;
        if stop % STATES != PENDING {
            reached = select(reached - 1u, 0u, stop % STATES == PREFIX);
            misses = 0u;
        } else if misses == PATIENCE {
            reached -= 1u;
            misses = 0u;
            let total = tile_total(thread, reached - params.first_tile);
            post(thread, reached, TOTAL, total);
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
        let ticket = atomicAdd(&board.next_tile, 1u);
        if ticket == params.last_tile {
            atomicStore(&board.next_tile, 0u);
        }
        dealt_tile = ticket;
        atomicStore(&sum_before, 0u);
    }
    // Not read back from the share, which Tint counts as varying between threads.
    let tile_in_part = workgroupUniformLoad(&dealt_tile);
    let tile = params.first_tile + tile_in_part;
    let share = share_of(thread, tile_in_part);
    let within = scan_tile(thread, share);
    post(thread, tile, TOTAL, within.total);
    let before = look_back(thread, tile);
    post(thread, tile, PREFIX, before + within.total);
    store_tile(share, before + within.before);
}
