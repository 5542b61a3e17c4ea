// What the stages hand to each other. `shaders/raster/common/work.wgsl` explains each field.

#include "raster/common/records.h"
#include "raster/common/vector.h"

#define FAULTS 0u
#define CELLS 1u
#define VERTICES 2u
#define PIECES 3u
#define PAIRS 4u
#define SORTED_PIECES 5u
#define ENTRIES 6u
#define DEEP_TILES 7u
#define ENTRY_BOUND 8u
#define LONG_PAIRS 9u
#define COUNTERS 10u
#define COUNTER_WRAPPED 0x100u
#define LATE_OVERFLOWS (1u << PIECES | 1u << PAIRS | 1u << ENTRIES | 1u << DEEP_TILES | COUNTER_WRAPPED)

#define DEEP_TILE 256u
#define MAX_CHUNKS 4096u
#define CHUNK_RUNS 3u
#define MERGED_CHUNKS 16u
#define LONG_PAIR 128u
#define PART 16384u
#define COVERED 1
#define CELL_TILES 32u
#define CELL_TEAM 8u

typedef struct {
    uint origin, extent, first_cell;
} Placement;

typedef struct {
    float4 color;
    uint style, link;
} Item;

typedef struct ALIGNED {
    int2 point;
    uint next, item;
} Vertex;

typedef struct ALIGNED {
    uint2 ends;
    uint target_index, slot;
} Piece;

typedef struct {
    uint touched;
    int entering;
    uint item, first_pair, solid, first_tile, pop_item;
} Cell;

typedef struct ALIGNED {
    uint first_piece, pieces;
    int crossings, winding;
} Pair;

typedef struct {
    uint pair, style, part, parts;
} LongPair;

typedef struct {
    uint first_entry, entries;
} Bucket;

typedef struct {
    uint pair, bucket;
} Entry;

typedef struct {
    uint floor, first_command, end_command, next_run, parent, depth, merged_runs;
} Tile;

typedef struct ALIGNED {
    uint first_piece, pieces;
    int winding;
    uint item;
} Command;

INLINE uint pack_xy(int2 xy) {
    return (uint)xy.x | (uint)xy.y << 16;
}

INLINE int2 unpack_xy(uint packed) {
    return make_int2(packed & 0xffffu, packed >> 16);
}

// An item's box, in tiles, and its cells.
typedef struct {
    int2 origin, extent;
    uint first_cell, cells_per_row;
} Box;

INLINE Box box_of(Placement placement) {
    int2 extent = unpack_xy(placement.extent);
    Box box = {unpack_xy(placement.origin), extent, placement.first_cell, (extent.x + CELL_TILES - 1u) / CELL_TILES};
    return box;
}

INLINE uint bits_below(uint bit) {
    return (1u << bit) - 1u;
}

// The pair of a cell's touched tile.
INLINE uint pair_index(uint first_pair, uint touched, uint bit) {
    return first_pair + popcount(touched & bits_below(bit));
}

INLINE uint bucket_index(Params params, uint tile, uint item) {
    return (tile << params.bucket_bits) + (item >> params.window_bits);
}

INLINE uint tile_count(Params params) {
    return params.tiles.x * params.tiles.y;
}

// The entries that make a tile deep, in a pass of so many pairs.
INLINE uint deep_tile(uint pairs) {
    return max(pairs / (MAX_CHUNKS / 2u), DEEP_TILE);
}

INLINE uint first_run_of(Params params, uint chunk) {
    return tile_count(params) + CHUNK_RUNS * chunk;
}

// What a piece adds to the winding along the top of the tiles to its right.
INLINE int top_crossing(uint2 ends) {
    return (int)(unpack_xy(ends.x).y == 0) - (int)(unpack_xy(ends.y).y == 0);
}
