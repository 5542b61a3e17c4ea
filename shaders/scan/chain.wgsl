// A workgroup for each tile: the whole integer scan in one pass over memory.
//
// Each tile posts its total, adds up the posts before it until it meets a finished prefix, and
// posts its own prefix. When a post is late, the waiting workgroup adds up that tile itself, so
// none depends on another's progress ("Decoupled Fallback": Smith, Levien and Owens, 2025).

#import scan/tile_scan

// How many earlier tiles are looked at together, a thread each.
const WINDOW = 64u;
// How often a post is read before its tile counts as stalled.
const PATIENCE = 64u;
// For tests: only tiles at multiples of this post anything.
const POSTING_STRIDE = 1u;

const PENDING = 0u;
const TOTAL = 1u;
const PREFIX = 2u;

struct Board {
    // Tiles are dealt out in the order that workgroups start, so an earlier one is always under way.
    next_tile: atomic<u32>,
    unused: u32,
    // Atomics order nothing but themselves, so each word has half of the sum and the state above it.
    posts: array<array<atomic<u32>, 2>>,
}

struct Post {
    state: u32,
    sum: u32,
}

// Where one step of the look back ended.
struct Stop {
    tile: u32,
    state: u32,
}

@group(0) @binding(5) var<storage, read_write> board: Board;

var<workgroup> dealt_tile: u32;
var<workgroup> stop: Stop;

fn post(thread: u32, tile: u32, state: u32, sum: u32) {
    let is_silent = tile % POSTING_STRIDE != 0u && tile != params.first_tile + params.last_tile;
    if thread < 2u && !is_silent {
        // The maximum keeps a latecomer's total from replacing a prefix.
        atomicMax(&board.posts[tile][thread], (state << 16u) | extractBits(sum, 16u * thread, 16u));
    }
}

fn await_post(tile: u32) -> Post {
    var seen = Post(PENDING, 0u);
    for (var attempt = 0u; (attempt < PATIENCE) & (seen.state == PENDING); attempt++) {
        let low = atomicLoad(&board.posts[tile][0]);
        let high = atomicLoad(&board.posts[tile][1]);
        if low >> 16u == high >> 16u {
            seen = Post(low >> 16u, (high << 16u) | (low & 0xffffu));
        }
    }
    return seen;
}

// The sum of all tiles before `tile`. Every thread must call this together.
fn look_back(thread: u32, tile: u32) -> u32 {
    var sum = 0u;
    // The tiles from here on are in the sum.
    var reached = tile;
    while reached > 0u {
        let window = min(WINDOW, reached);
        var seen = Post(TOTAL, 0u);
        if thread < window {
            seen = await_post(reached - 1u - thread);
        }
        let stops = seen.state != TOTAL || thread + 1u == window;
        let counts = workgroup_scan(thread, u32(stops)).before == 0u;
        if counts && stops {
            stop = Stop(reached - 1u - thread, seen.state);
        }
        sum += workgroup_scan(thread, select(0u, seen.sum, counts)).total;
        let last = workgroupUniformLoad(&stop);
        if last.state == PENDING {
            let total = tile_total(thread, last.tile - params.first_tile);
            post(thread, last.tile, TOTAL, total);
            sum += total;
        }
        reached = select(last.tile, 0u, last.state == PREFIX);
    }
    return sum;
}

@compute @workgroup_size(THREADS)
fn main(@builtin(local_invocation_index) thread: u32) {
    if thread == 0u {
        dealt_tile = atomicAdd(&board.next_tile, 1u);
    }
    let tile = workgroupUniformLoad(&dealt_tile);
    let share = share_of(thread, tile - params.first_tile);
    let within = scan_tile(thread, share);
    post(thread, tile, TOTAL, within.total);
    let before = look_back(thread, tile);
    post(thread, tile, PREFIX, before + within.total);
    store_tile(share, before + within.before);
}
