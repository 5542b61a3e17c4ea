// Scanning one tile. It stays in registers while the workgroup learns what came before it.
//
// Threads read and write a row at a time, so that their accesses coalesce. Only the quads' totals
// pass between threads: each thread adds up ROWS consecutive ones, and one scan of the workgroup
// does the rest.

#include "scan/tile.h"

// A spare word after every 32 keeps both ways of reading free of bank conflicts.
#define PADDED(quad) ((quad) + (quad) / 32u)

typedef struct {
    uint quad_sums[PADDED(TILE_QUADS)];
    ScanStorage scan;
} TileStorage;

// Leaves in `storage` the sum before each quad, and returns the tile's total. Every thread must
// call this together, and pass a barrier before `store_tile`.
INLINE uint scan_tile(LOCAL TileStorage *storage, uint thread, const uint4 *quads) {
    UNROLL for (uint row = 0; row < ROWS; row++) {
        storage->quad_sums[PADDED(row * THREADS + thread)] = quad_total(quads[row]);
    }
    sync_group();
    uint sum = 0u;
    UNROLL for (uint i = 0; i < ROWS; i++) {
        sum = scan_add(sum, storage->quad_sums[PADDED(thread * ROWS + i)]);
    }
    Sums sums = workgroup_scan(&storage->scan, thread, sum);
    UNROLL for (uint i = 0; i < ROWS; i++) {
        uint total = storage->quad_sums[PADDED(thread * ROWS + i)];
        storage->quad_sums[PADDED(thread * ROWS + i)] = sums.before;
        sums.before = scan_add(sums.before, total);
    }
    return sums.total;
}

// The sums of a quad that has `start` before its tile and `within` before it in the tile.
INLINE uint4 quad_sums(Params params, uint4 quad, uint start, uint within) {
    uint x = scan_add(within, quad.x), y = scan_add(x, quad.y), z = scan_add(y, quad.z), w = scan_add(z, quad.w);
    uint4 sums = params.inclusive ? make_uint4(x, y, z, w) : make_uint4(within, x, y, z);
    return make_uint4(scan_add(start, sums.x), scan_add(start, sums.y), scan_add(start, sums.z), scan_add(start, sums.w));
}

INLINE void store_last(Params params, GLOBAL uint *last_sums, uint at, uint sum) {
    if (at < params.last_len) {
        last_sums[at] = sum;
    }
}

INLINE void store_tile(Params params, LOCAL TileStorage *storage, uint thread, uint tile, const uint4 *quads, uint start,
                       GLOBAL uint4 *sums, GLOBAL uint *last_sums) {
    UNROLL for (uint row = 0; row < ROWS; row++) {
        uint at = row * THREADS + thread;
        uint4 quad = quad_sums(params, quads[row], start, storage->quad_sums[PADDED(at)]);
        if (tile == params.last_tile) {
            store_last(params, last_sums, 4u * at, quad.x);
            store_last(params, last_sums, 4u * at + 1u, quad.y);
            store_last(params, last_sums, 4u * at + 2u, quad.z);
            store_last(params, last_sums, 4u * at + 3u, quad.w);
        } else {
            sums[tile * TILE_QUADS + at] = quad;
        }
    }
}
