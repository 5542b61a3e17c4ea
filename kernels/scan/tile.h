// A workgroup's share of a device-wide sum, and how it is read.

#define THREADS 256u
// Each thread takes this many quads of four values, one from each row of the tile.
#define ROWS 8u
#define TILE_QUADS (THREADS * ROWS)

#include "scan/workgroup.h"

// A launch covers the part of the input that one binding can hold.
typedef struct {
    // The tiles in earlier parts.
    uint first_tile;
    // Counted within this part.
    uint last_tile;
    uint last_len;
    uint inclusive;
    // Tells this scan's tile statuses from those that earlier scans left.
    uint epoch;
} Params;

// Quads move faster than words, but the last tile may end inside one.
typedef struct {
    const GLOBAL uint4 *quads;
    const GLOBAL uint *last_words;
} Input;

INLINE uint load_last(Params params, Input input, uint at) {
    return at < params.last_len ? input.last_words[at] : 0u;
}

INLINE void load_tile(Params params, Input input, uint thread, uint tile, uint4 *quads) {
    if (tile == params.last_tile) {
        UNROLL for (uint row = 0; row < ROWS; row++) {
            uint at = 4u * (row * THREADS + thread);
            quads[row] = make_uint4(load_last(params, input, at), load_last(params, input, at + 1u),
                                    load_last(params, input, at + 2u), load_last(params, input, at + 3u));
        }
    } else {
        UNROLL for (uint row = 0; row < ROWS; row++) {
            quads[row] = input.quads[tile * TILE_QUADS + row * THREADS + thread];
        }
    }
}

INLINE uint quad_total(uint4 quad) {
    return scan_add(scan_add(quad.x, quad.y), scan_add(quad.z, quad.w));
}
