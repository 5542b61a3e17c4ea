// A team for each cell: sums the winding along its row, finds the tiles that the item covers
// whole, and counts an entry for every tile where the item shows.

#import raster/common/totals

@group(0) @binding(2) var<storage> placements: array<Placement>;
@group(0) @binding(3) var<storage> draws: array<Draw>;
@group(0) @binding(4) var<storage, read_write> cells: array<WindingCell>;
@group(0) @binding(5) var<storage, read_write> pairs: array<Pair>;
@group(0) @binding(6) var<storage, read_write> buckets: array<SharedBucket>;
@group(0) @binding(7) var<storage, read_write> tiles: array<SharedTile>;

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

fn wind_cell(index: u32, first_bit: u32) {
    let item = cells[index].item;
    let touched = cells[index].touched;
    let first_pair = cells[index].first_pair;
    let placement = placements[item];
    let row = (index - placement.first_cell) / cells_per_row(placement);
    let column = (index - placement.first_cell) % cells_per_row(placement);
    let width = unpack_xy(placement.extent).x - column * CELL_TILES;
    if first_bit >= width {
        return;
    }
    let style = draws[placement.draw].style;
    let pop_item = select(NONE, draws[placement.draw].link, (style & PUSH) != 0u);

    // All is read before anything is written, so that the reads can overlap.
    var crossings: array<i32, MEMBER_TILES>;
    for (var own = 0u; own < MEMBER_TILES; own++) {
        if has_bit(touched, first_bit + own) {
            crossings[own] = pairs[pair_index(first_pair, touched, first_bit + own)].crossings;
        }
    }
    var winding = 0i;
    for (var earlier = index - column; earlier <= index; earlier++) {
        winding += cells[earlier].entering;
    }
    for (var earlier = first_pair; earlier < pair_index(first_pair, touched, first_bit); earlier++) {
        winding += pairs[earlier].crossings;
    }

    let origin = unpack_xy(placement.origin);
    let first_tile = (origin.y + row) * params.tiles.x + origin.x + column * CELL_TILES;
    let occludes = (style & OCCLUDES) != 0u && placement.tint >> 24u == 0xffu;
    var solid = 0u;
    for (var own = 0u; own < MEMBER_TILES; own++) {
        let bit = first_bit + own;
        if has_bit(touched, bit) {
            pairs[pair_index(first_pair, touched, bit)].winding = winding;
            winding += crossings[own];
        } else if bit < width && is_inside(winding, style) {
            solid |= 1u << bit;
            if occludes {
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
}

@compute @workgroup_size(THREADS)
fn main(
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
) {
    let count = total(CELLS) * CELL_TEAM;
    for (var index = first_block(group) + thread; index < count; index += stride(groups)) {
        wind_cell(index / CELL_TEAM, index % CELL_TEAM * MEMBER_TILES);
    }
}
