// A workgroup for each tile: the whole integer scan in one pass over memory.
//
// Each tile posts its total, adds up the posts before it until it meets a finished prefix, and
// posts its own prefix. When a post is late, the waiting workgroup adds up that tile itself, so
// none depends on another's progress ("Decoupled Fallback": Smith, Levien and Owens, 2025). That
// also makes the scan right on OpenCL 1.2, which does not promise that a post is ever seen.

#include "scan/tile_scan.h"

// How many earlier tiles are looked at together, a thread each.
#define WINDOW 32u
// How often in a row a post is found missing before its tile counts as stalled.
#define PATIENCE 64u
// For tests: only tiles at multiples of this post anything.
#ifndef POSTING_STRIDE
#define POSTING_STRIDE 1u
#endif

#define PENDING 0u
#define TOTAL 1u
#define PREFIX 2u
#define STATES 4u

// The board's first word deals out tiles in the order that workgroups start, so that an earlier one
// is always under way. Posts follow. Each has two words, with the epoch, the state and half of the sum.
#define POST_WORD(tile) (2u + 2u * (tile))

typedef struct {
    uint state;
    uint sum;
} Post;

INLINE void post(Params params, GLOBAL uint *board, uint thread, uint tile, uint state, uint sum) {
    bool is_silent = tile % POSTING_STRIDE != 0u && tile != params.first_tile + params.last_tile;
    if (thread < 2u && !is_silent) {
        uint part = thread == 1u ? sum >> 16 : sum & 0xffffu;
        // The maximum keeps a latecomer's total from replacing a prefix.
        atomic_max(&board[POST_WORD(tile) + thread], (params.epoch * STATES + state) << 16 | part);
    }
}

INLINE Post read_post(Params params, const volatile GLOBAL uint *board, uint tile) {
    ulong words = *(const volatile GLOBAL ulong *)&board[POST_WORD(tile)];
    uint low = (uint)words, high = (uint)(words >> 32), tag = low >> 16;
    bool is_whole = tag == high >> 16 && tag / STATES == params.epoch;
    Post seen = {is_whole ? tag % STATES : PENDING, is_whole ? high << 16 | (low & 0xffffu) : 0u};
    return seen;
}

// One thread's part of the total of a stalled tile, which is never the last.
INLINE uint share_of_stalled(const GLOBAL uint4 *values, uint tile, uint thread, uint threads) {
    uint sum = 0u;
    for (uint quad = thread; quad < TILE_QUADS; quad += threads) {
        sum += quad_total(values[tile * TILE_QUADS + quad]);
    }
    return sum;
}

typedef struct {
    uint dealt_tile;
    uint sum_before;
    // The first thread whose post ends a step of the look back, times STATES, plus that post's state.
    uint nearest_stop;
} ChainRoom;

#if LANES == WINDOW

INLINE uint warp_total(uint value) {
    UNROLL for (uint mask = 1; mask < LANES; mask *= 2) {
        value += from_lane_xor(value, mask);
    }
    return value;
}

// The first warp finds the sum of all tiles before `tile`, and needs no barrier for it.
INLINE void look_back(Params params, LOCAL ChainRoom *room, GLOBAL uint *board, const GLOBAL uint4 *values,
                      uint thread, uint tile) {
    if (thread >= WINDOW) {
        return;
    }
    uint sum = 0u, misses = 0u;
    // The tiles from `reached` on are in the threads' sums.
    for (uint reached = tile; reached > 0u;) {
        Post seen = {PREFIX, 0u};
        if (thread < reached) {
            seen = read_post(params, board, reached - 1u - thread);
        }
        uint stops = lanes_where(seen.state != TOTAL);
        uint totals = popcount(~stops & (stops - 1u));
        sum += thread <= totals ? seen.sum : 0u;
        reached -= totals;
        misses = totals == 0u ? misses + 1u : 0u;
        if (stops != 0u && from_lane(seen.state, totals) == PREFIX) {
            break;
        }
        if (misses == PATIENCE) {
            reached--;
            misses = 0u;
            uint share = share_of_stalled(values, reached - params.first_tile, thread, WINDOW);
            post(params, board, thread, reached, TOTAL, warp_total(share));
            sum += share;
        }
    }
    sum = warp_total(sum);
    if (thread == 0u) {
        room->sum_before = sum;
    }
}

#else

// Finds the sum of all tiles before `tile`. Every thread must call this together.
INLINE void look_back(Params params, LOCAL ChainRoom *room, GLOBAL uint *board, const GLOBAL uint4 *values,
                      uint thread, uint tile) {
    uint sum = 0u, misses = 0u;
    // The tiles from `reached` on are in the threads' sums.
    uint reached = tile;
    do {
        if (thread == 0u) {
            room->nearest_stop = WINDOW * STATES + TOTAL;
        }
        sync_group();
        Post seen = {PREFIX, 0u};
        if (thread < min(WINDOW, reached)) {
            seen = read_post(params, board, reached - 1u - thread);
        }
        if (thread < WINDOW && seen.state != TOTAL) {
            atomic_min(&room->nearest_stop, thread * STATES + seen.state);
        }
        sync_group();
        uint stop = room->nearest_stop, totals = stop / STATES;
        sum += thread <= totals ? seen.sum : 0u;
        reached = stop % STATES == PREFIX ? 0u : reached - totals;
        misses = stop == PENDING ? misses + 1u : 0u;
        if (misses == PATIENCE) {
            reached--;
            misses = 0u;
            sum += share_of_stalled(values, reached - params.first_tile, thread, THREADS);
        }
        sync_group();
    } while (reached > 0u);
    if (sum != 0u) {
        atomic_add(&room->sum_before, sum);
    }
}

#endif

KERNEL(THREADS)(Params params, const GLOBAL uint4 *restrict values, const GLOBAL uint *restrict last_values,
                GLOBAL uint4 *restrict sums, GLOBAL uint *restrict last_sums, GLOBAL uint *board) {
    SHARED TileRoom room;
    SHARED ChainRoom chain;
    uint thread = thread_index();
    if (thread == 0u) {
        uint ticket = atomic_add(&board[0], 1u);
        if (ticket == params.last_tile) {
            atomic_xchg(&board[0], 0u);
        }
        chain.dealt_tile = ticket;
        chain.sum_before = 0u;
    }
    sync_group();
    uint tile = chain.dealt_tile, place = params.first_tile + tile;
    Input input = {values, last_values};
    uint4 quads[ROWS];
    load_tile(params, input, thread, tile, quads);
    uint total = scan_tile(&room, thread, quads);
    post(params, board, thread, place, TOTAL, total);
    look_back(params, &chain, board, values, thread, place);
    sync_group();
    uint before = chain.sum_before;
    post(params, board, thread, place, PREFIX, before + total);
    store_tile(params, &room, thread, tile, quads, before, sums, last_sums);
}
