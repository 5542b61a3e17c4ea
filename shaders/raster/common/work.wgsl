// What the stages hand to each other. `src/raster/gpu/work.rs` sizes the buffers.

#import raster/common/records

// The faults, then a counter for each buffer whose use depends on the frame. Fault bit `n` says
// that buffer `n` was too small.
const FAULTS = 0u;
const CELLS = 1u;
const VERTICES = 2u;
const PIECES = 3u;
const PAIRS = 4u;
const SORTED_PIECES = 5u;
const ENTRIES = 6u;
// The tiles with `deep_tile` entries or more. Any is an overflow unless the frame SPLITS_TILES.
const DEEP_TILES = 7u;
// In a frame that has overflowed, no fewer than the entries that it needs.
const ENTRY_BOUND = 8u;
// The pairs with LONG_PAIR pieces or more, for which there is always room.
const LONG_PAIRS = 9u;
// After them comes the most that each has reached in any pass of the frame.
const COUNTERS = 10u;
const COUNTER_WRAPPED = 0x100u;
const INSTANCE_TOO_LARGE = 0x200u;
const LOOP_CUT_SHORT = 0x400u;
// Stages go on counting after these, so that two failed frames tell the host every size.
const LATE_OVERFLOWS = (1u << PIECES) | (1u << PAIRS) | (1u << ENTRIES) | (1u << DEEP_TILES) | COUNTER_WRAPPED;
const OVERFLOWS = LATE_OVERFLOWS | (1u << CELLS) | (1u << VERTICES);

// From this many entries on, one tile can hold up a frame for longer than splitting takes.
const DEEP_TILE = 256u;
// Deep tiles are cut into no more chunks than this, so one with only its share of the work stays whole.
const MAX_CHUNKS = 4096u;
// A chunk has a run for the end of a layer that began before it, one for the start of a layer that
// ends after it, and one for what lies between.
const CHUNK_RUNS = 3u;
// The chunks that one workgroup of `merge` takes.
const MERGED_CHUNKS = 16u;
// From this many pieces on, a pair's memory can hold its coverage.
const LONG_PAIR = 128u;
// A pair of twice this many is marked in parts. The last also takes what is left.
const PART = 16384u;

// A struct of four words, for the stage that writes most of them. Drivers store a struct a member
// at a time, and this at once.
alias Record = vec4u;

// Where an item lies in this frame.
struct Placement {
    // Its box in tiles, as x | y << 16.
    origin: u32,
    extent: u32,
    first_cell: u32,
}

// How an item is painted in this frame. Only those that show have one.
struct Item {
    color: vec4f,
    style: u32,
    // The brush. For a push, the item of its pop; for a pop, its mode.
    link: u32,
}

// A corner of a closed contour. Edges name their ends instead of repeating them, so no
// difference in rounding between two threads can open a contour.
struct Vertex {
    point: vec2i,
    next: u32,
    item: u32,
}

// The part of an edge that lies within one tile.
struct Piece {
    // Each end relative to the tile, as x | y << 16.
    ends: vec2u,
    // `cut` writes cell * 32 + tile within the cell, and `count` turns that into the pair.
    target_index: u32,
    // Its place among the pieces of its pair.
    slot: u32,
}

// Up to CELL_TILES neighbouring tiles in one row of an item's box, a bit for each.
const CELL_TILES = 32u;
// The threads that share a cell where each of its tiles takes work.
const CELL_TEAM = 8u;

// Where many small items have a tile or two in each cell, all but one of such a team would be idle.
fn cell_team_bits(cells: u32, pairs: u32) -> u32 {
    let are_narrow = cells >= 0x10000u && cells / 2u < min(params.items, pairs) && pairs / 2u < cells;
    return select(firstTrailingBit(CELL_TEAM), 0u, are_narrow);
}

struct Cell {
    // The tiles that hold pieces.
    touched: u32,
    // The winding added since the start of the cell before it.
    entering: i32,
    item: u32,
    first_pair: u32,
    // The untouched tiles that the item covers whole.
    solid: u32,
    first_tile: u32,
    // If the item pushes a layer, the item that pops it. Otherwise NONE.
    pop_item: u32,
}

// Cell, for `cut`, which adds to it.
struct SharedCell {
    touched: atomic<u32>,
    entering: atomic<i32>,
    item: u32,
    first_pair: u32,
    solid: u32,
    first_tile: u32,
    pop_item: u32,
}

// Cell, for `wind`.
struct WindingCell {
    touched: u32,
    entering: i32,
    item: u32,
    first_pair: u32,
    solid: atomic<u32>,
    first_tile: u32,
    pop_item: u32,
}

// An item and a tile that its edges touch.
struct Pair {
    first_piece: u32,
    pieces: u32,
    // What the tile adds to the winding along the row's top.
    crossings: i32,
    // The winding at the tile's top left.
    winding: i32,
}

struct SharedPair {
    first_piece: u32,
    pieces: atomic<u32>,
    crossings: atomic<i32>,
    winding: i32,
}

// A pair in parts has one of these for each.
struct LongPair {
    pair: u32,
    style: u32,
    part: u32,
    // Zero if it is marked whole.
    parts: u32,
}

// The entries of one tile that come from one window of consecutive items.
struct Bucket {
    first_entry: u32,
    entries: u32,
}

struct SharedBucket {
    first_entry: u32,
    entries: atomic<u32>,
}

// An item that shows in a tile. Its item number is kept apart, in `keys`.
struct Entry {
    // NONE if the item covers the whole tile.
    pair: u32,
    bucket: u32,
}

// What one workgroup of `fill` draws: a tile, or a run of its commands that `split` has set apart.
// The runs follow the tiles in their buffer.
struct Tile {
    // The last item that hides everything before it.
    floor: u32,
    // NONE if the frame has failed.
    first_command: u32,
    end_command: u32,
    // A tile's first run, or the run after this one, or zero. Some runs are empty.
    next_run: u32,
    // A run's tile, and how many layers must be open there for it to show.
    parent: u32,
    depth: u32,
    // How many runs a workgroup of `merge` takes from this one on, if any does.
    merged_runs: u32,
}

struct SharedTile {
    floor: atomic<u32>,
    first_command: u32,
    end_command: u32,
    next_run: u32,
    parent: u32,
    depth: u32,
    merged_runs: u32,
}

// The winding of a pair that has no pieces, since `cover` has put its coverage in their place.
const COVERED = 1i;

// An entry, in paint order. With no pieces it covers the whole tile, unless it is COVERED.
struct Command {
    first_piece: u32,
    pieces: u32,
    winding: i32,
    item: u32,
}

fn pack_xy(xy: vec2u) -> u32 {
    return xy.x | (xy.y << 16u);
}

fn unpack_xy(packed: u32) -> vec2u {
    return vec2u(packed & 0xffffu, packed >> 16u);
}

fn cells_per_row(placement: Placement) -> u32 {
    return (unpack_xy(placement.extent).x + CELL_TILES - 1u) / CELL_TILES;
}

// An item's box in fixed point, as left, top, right, bottom.
fn fixed_box(placement: Placement) -> vec4i {
    let origin = unpack_xy(placement.origin);
    return vec4i(vec4u(origin, origin + unpack_xy(placement.extent))) * SPAN;
}

// The pair of a cell's touched tile.
fn pair_index(first_pair: u32, touched: u32, bit: u32) -> u32 {
    return first_pair + countOneBits(touched & ((1u << bit) - 1u));
}

fn bucket_index(tile: u32, item: u32) -> u32 {
    return (tile << params.bucket_bits) + (item >> params.window_bits);
}

fn tile_count() -> u32 {
    return params.tiles.x * params.tiles.y;
}

// The entries that make a tile deep, in a pass of so many pairs.
fn deep_tile(pairs: u32) -> u32 {
    return max(pairs / (MAX_CHUNKS / 2u), DEEP_TILE);
}

fn first_run_of(chunk: u32) -> u32 {
    return tile_count() + CHUNK_RUNS * chunk;
}

fn bucket_count() -> u32 {
    return tile_count() << params.bucket_bits;
}

// What a piece adds to the winding along the top of the tiles to its right.
fn top_crossing(ends: vec2u) -> i32 {
    return i32(unpack_xy(ends.x).y == 0u) - i32(unpack_xy(ends.y).y == 0u);
}
