// A team for each cell: sums the winding along its row, finds the tiles that the item covers
// whole, counts an entry for every tile where the item shows, and lists the long pairs.

#import raster/common/grid
#import raster/common/work

// Only the last counters are added to here, and atomic loads of the others would be serialised.
struct WindCounters {
    totals: array<u32, DEEP_TILES>,
    deep_tiles: atomic<u32>,
    entry_bound: atomic<u32>,
    long_pairs: atomic<u32>,
}

@group(0) @binding(1) var<storage, read_write> counters: WindCounters;
@group(0) @binding(2) var<storage> placements: array<Placement>;
@group(0) @binding(3) var<storage> items: array<Item>;
@group(0) @binding(4) var<storage, read_write> cells: array<WindingCell>;
@group(0) @binding(5) var<storage, read_write> pairs: array<Pair>;
@group(0) @binding(6) var<storage, read_write> buckets: array<SharedBucket>;
@group(0) @binding(7) var<storage, read_write> tiles: array<SharedTile>;
@group(0) @binding(8) var<storage, read_write> long_pairs: array<LongPair>;

// Each member takes this many neighbouring tiles.
const MEMBER_TILES = CELL_TILES / CELL_TEAM;

fn has_bit(bits: u32, bit: u32) -> bool {
    return ((bits >> bit) & 1u) != 0u;
}

fn is_inside(winding: i32, style: u32) -> bool {
    return (select(winding, winding & 1i, (style & EVEN_ODD) != 0u) != 0i) != ((style & INVERTED) != 0u);
}

fn count_entries(tile: u32, item: u32, pop_item: u32) {
    atomicAdd(&buckets[bucket_index(tile, item)].entries, 1u);
    if pop_item != NONE {
        atomicAdd(&buckets[bucket_index(tile, pop_item)].entries, 1u);
    }
}

fn list_long_pair(pair: u32, pieces: u32, style: u32) {
    let parts = select(0u, pieces / PART, pieces >= 2u * PART && (params.options & SPLITS_PAIRS) != 0u);
    let first = atomicAdd(&counters.long_pairs, max(parts, 1u));
    for (var part = 0u; part < max(parts, 1u); part++) {
        long_pairs[first + part] = LongPair(pair, style, part, parts);
    }
}

// With no pairs to read, any tile after a cell's first touched one may be inside. Nothing is drawn
// in such a frame, so each tile's floor is free to count its entries.
fn bound_entries(index: u32, first_tile: u32, winding: i32, width: u32, style: u32) {
    let touched = cells[index].touched;
    var end = min(width, CELL_TILES);
    let first = select(min(countTrailingZeros(touched), end), 0u, is_inside(winding, style));
    if touched != 0u && width > CELL_TILES && !is_inside(winding + cells[index + 1u].entering, style) {
        end -= countLeadingZeros(touched);
    }
    let each = select(1u, 2u, (style & PUSH) != 0u);
    atomicAdd(&counters.entry_bound, (end - first) * each);
    let deep = deep_tile(counters.totals[PAIRS]);
    for (var bit = first; bit < end; bit++) {
        let before = atomicAdd(&tiles[first_tile + bit].floor, each);
        if before < deep && before + each >= deep {
            atomicAdd(&counters.deep_tiles, 1u);
        }
    }
}

// Returns whether the cell has more tiles than these.
fn wind_cell(index: u32, first_bit: u32, has_overflowed: bool) -> bool {
    let item = cells[index].item;
    let touched = cells[index].touched;
    let first_pair = cells[index].first_pair;
    let placement = placements[item];
    let row = (index - placement.first_cell) / cells_per_row(placement);
    let column = (index - placement.first_cell) % cells_per_row(placement);
    let width = unpack_xy(placement.extent).x - column * CELL_TILES;
    if first_bit >= width {
        return false;
    }
    let style = items[item].style;
    let pop_item = select(NONE, items[item].link, (style & PUSH) != 0u);
    var winding = 0i;
    for (var earlier = index - column; earlier <= index; earlier++) {
        winding += cells[earlier].entering;
    }
    let origin = unpack_xy(placement.origin);
    let first_tile = (origin.y + row) * params.tiles.x + origin.x + column * CELL_TILES;
    if has_overflowed {
        if first_bit == 0u {
            bound_entries(index, first_tile, winding, width, style);
        }
        return false;
    }

    // All is read before anything is written, so that the reads can overlap.
    var crossings: array<i32, MEMBER_TILES>;
    var pieces: array<u32, MEMBER_TILES>;
    for (var own = 0u; own < MEMBER_TILES; own++) {
        if has_bit(touched, first_bit + own) {
            crossings[own] = pairs[pair_index(first_pair, touched, first_bit + own)].crossings;
            pieces[own] = pairs[pair_index(first_pair, touched, first_bit + own)].pieces;
        }
    }
    for (var earlier = first_pair; earlier < pair_index(first_pair, touched, first_bit); earlier++) {
        winding += pairs[earlier].crossings;
    }

    var solid = 0u;
    for (var own = 0u; own < MEMBER_TILES; own++) {
        let bit = first_bit + own;
        if has_bit(touched, bit) {
            let pair = pair_index(first_pair, touched, bit);
            pairs[pair].winding = winding;
            winding += crossings[own];
            if pieces[own] >= LONG_PAIR && (style & ALIASED) == 0u {
                list_long_pair(pair, pieces[own], style);
            }
        } else if bit < width && is_inside(winding, style) {
            solid |= 1u << bit;
            if (style & OCCLUDES) != 0u {
                atomicMax(&tiles[first_tile + bit].floor, item);
            }
        }
        if has_bit(touched | solid, bit) {
            count_entries(first_tile + bit, item, pop_item);
        }
    }
    if solid != 0u {
        atomicOr(&cells[index].solid, solid);
    }
    if first_bit == 0u {
        cells[index].first_tile = first_tile;
        cells[index].pop_item = pop_item;
    }
    return first_bit + MEMBER_TILES < width;
}

@compute @workgroup_size(THREADS)
fn main(
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
) {
    let faults = counters.totals[FAULTS];
    let team_bits = cell_team_bits(counters.totals[CELLS], counters.totals[PAIRS]);
    let count = select(0u, counters.totals[CELLS] << team_bits, (faults & ~LATE_OVERFLOWS) == 0u);
    for (var index = first_block(group) + thread; index < count; index += stride(groups)) {
        for (var member = extractBits(index, 0u, team_bits); member < CELL_TEAM; member += 1u << team_bits) {
            if !wind_cell(index >> team_bits, member * MEMBER_TILES, faults != 0u) {
                break;
            }
        }
    }
}
