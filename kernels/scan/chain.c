// A workgroup for each tile: the whole integer scan in one pass over memory.
//
// Each tile publishes its total, looks back over the statuses before it until it meets a finished
// prefix, and publishes its own prefix. When a status is late, the waiting workgroup adds up that
// tile itself, so none depends on another's progress ("Decoupled Fallback": Smith, Levien and
// Owens, 2025). That also makes the scan right on OpenCL 1.2, which does not promise that a
// status is ever seen.

#include "scan/tile_scan.h"

// How many earlier tiles are looked at together, a thread each.
#define WINDOW 32u
// How often in a row a status is found missing before its tile counts as stalled.
#define MAX_SPINS 64u
// For tests: only tiles at multiples of this publish anything.
#ifndef PUBLISH_STRIDE
#define PUBLISH_STRIDE 1u
#endif

#define PENDING 0u
#define TOTAL 1u
#define PREFIX 2u
#define STATES 4u

// The first word of `tile_status` assigns tiles in the order that workgroups start, so that an
// earlier one is always under way. Each tile then has two words, with the epoch, the state and half
// of the sum.
#define STATUS_WORD(tile) (2u + 2u * (tile))

typedef struct {
    uint state;
    uint sum;
} Status;

INLINE void publish(Params params, GLOBAL uint *tile_status, uint thread, uint tile, uint state, uint sum) {
    bool is_silent = tile % PUBLISH_STRIDE != 0u && tile != params.first_tile + params.last_tile;
    if (thread < 2u && !is_silent) {
        uint part = thread == 1u ? sum >> 16 : sum & 0xffffu;
        // The maximum keeps a late total from replacing a prefix.
        atomic_max(&tile_status[STATUS_WORD(tile) + thread], (params.epoch * STATES + state) << 16 | part);
    }
}

INLINE Status read_status(Params params, const volatile GLOBAL uint *tile_status, uint tile) {
    ulong words = *(const volatile GLOBAL ulong *)&tile_status[STATUS_WORD(tile)];
    uint low = (uint)words, high = (uint)(words >> 32), tag = low >> 16;
    bool is_whole = tag == high >> 16 && tag / STATES == params.epoch;
    Status seen = {is_whole ? tag % STATES : PENDING, is_whole ? high << 16 | (low & 0xffffu) : 0u};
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
    uint assigned_tile;
    uint sum_before;
    // The first thread whose status ends a step of the look-back, times STATES, plus that status's
    // state.
    uint nearest_stop;
} ChainStorage;

#if LANES == WINDOW

INLINE uint warp_total(uint value) {
    UNROLL for (uint mask = 1; mask < LANES; mask *= 2) {
        value += from_lane_xor(value, mask);
    }
    return value;
}

// The first warp finds the sum of all tiles before `tile`, and needs no barrier for it.
INLINE void look_back(Params params, LOCAL ChainStorage *storage, GLOBAL uint *tile_status, const GLOBAL uint4 *values,
                      uint thread, uint tile) {
    if (thread >= WINDOW) {
        return;
    }
    uint sum = 0u, spins = 0u;
    // The tiles from `reached` on are in the threads' sums.
    for (uint reached = tile; reached > 0u;) {
        Status seen = {PREFIX, 0u};
        if (thread < reached) {
            seen = read_status(params, tile_status, reached - 1u - thread);
        }
        uint stops = lanes_where(seen.state != TOTAL);
        uint totals = popcount(~stops & (stops - 1u));
        sum += thread <= totals ? seen.sum : 0u;
        reached -= totals;
        spins = totals == 0u ? spins + 1u : 0u;
        if (stops != 0u && from_lane(seen.state, totals) == PREFIX) {
            break;
        }
        if (spins == MAX_SPINS) {
            reached--;
            spins = 0u;
            uint share = share_of_stalled(values, reached - params.first_tile, thread, WINDOW);
            publish(params, tile_status, thread, reached, TOTAL, warp_total(share));
            sum += share;
        }
    }
    sum = warp_total(sum);
    if (thread == 0u) {
        storage->sum_before = sum;
    }
}

#else

// Finds the sum of all tiles before `tile`. Every thread must call this together.
INLINE void look_back(Params params, LOCAL ChainStorage *storage, GLOBAL uint *tile_status, const GLOBAL uint4 *values,
                      uint thread, uint tile) {
    uint sum = 0u, spins = 0u;
    // The tiles from `reached` on are in the threads' sums.
    uint reached = tile;
    do {
        if (thread == 0u) {
            storage->nearest_stop = WINDOW * STATES + TOTAL;
        }
        sync_group();
        Status seen = {PREFIX, 0u};
        if (thread < min(WINDOW, reached)) {
            seen = read_status(params, tile_status, reached - 1u - thread);
        }
        if (thread < WINDOW && seen.state != TOTAL) {
            atomic_min(&storage->nearest_stop, thread * STATES + seen.state);
        }
        sync_group();
        uint stop = storage->nearest_stop, totals = stop / STATES;
        sum += thread <= totals ? seen.sum : 0u;
        reached = stop % STATES == PREFIX ? 0u : reached - totals;
        spins = stop == PENDING ? spins + 1u : 0u;
        if (spins == MAX_SPINS) {
            reached--;
            spins = 0u;
            sum += share_of_stalled(values, reached - params.first_tile, thread, THREADS);
        }
        sync_group();
    } while (reached > 0u);
    if (sum != 0u) {
        atomic_add(&storage->sum_before, sum);
    }
}

#endif

KERNEL(THREADS)(Params params, const GLOBAL uint4 *restrict values, const GLOBAL uint *restrict last_values,
                GLOBAL uint4 *restrict sums, GLOBAL uint *restrict last_sums, GLOBAL uint *tile_status) {
    SHARED TileStorage storage;
    SHARED ChainStorage chain;
    uint thread = thread_index();
    if (thread == 0u) {
        uint next = atomic_add(&tile_status[0], 1u);
        if (next == params.last_tile) {
            atomic_xchg(&tile_status[0], 0u);
        }
        chain.assigned_tile = next;
        chain.sum_before = 0u;
    }
    sync_group();
    uint tile = chain.assigned_tile, place = params.first_tile + tile;
    Input input = {values, last_values};
    uint4 quads[ROWS];
    load_tile(params, input, thread, tile, quads);
    uint total = scan_tile(&storage, thread, quads);
    publish(params, tile_status, thread, place, TOTAL, total);
    look_back(params, &chain, tile_status, values, thread, place);
    sync_group();
    uint before = chain.sum_before;
    publish(params, tile_status, thread, place, PREFIX, before + total);
    store_tile(params, &storage, thread, tile, quads, before, sums, last_sums);
}
