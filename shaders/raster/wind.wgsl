// A team for each cell: sums the winding along its row, finds the tiles that the item covers
// whole, and counts an entry for every tile where the item shows.

#import raster/common/totals

@group(0) @binding(2) var<storage> placements: array<Placement>;
@group(0) @binding(3) var<storage> draws: array<Draw>;
@group(0) @binding(4) var<storage, read_write> cells: array<Cell>;
@group(0) @binding(5) var<storage, read_write> pairs: array<Pair>;
@group(0) @binding(6) var<storage, read_write> buckets: array<SharedBucket>;
@group(0) @binding(7) var<storage, read_write> tiles: array<SharedTile>;

// All bits if this winding is inside the item, else none.
fn inside_bits(winding: i32, style: u32) -> u32 {
    let is_inside = select(winding, winding & 1i, (style & EVEN_ODD) != 0u) != 0i;
    return select(0u, ~0u, is_inside != ((style & INVERTED) != 0u));
}

fn count_entries(tile: u32, item: u32, pop_item: u32) {
    atomicAdd(&buckets[bucket_index(tile, item)].entries, 1u);
    if pop_item != NONE {
        atomicAdd(&buckets[bucket_index(tile, pop_item)].entries, 1u);
    }
}

fn wind_cell(index: u32, member: u32) {
    let item = cells[index].item;
    let touched = cells[index].touched;
    let placement = placements[item];
    let row = (index - placement.first_cell) / cells_per_row(placement);
    let column = (index - placement.first_cell) % cells_per_row(placement);
    let width = min(unpack_xy(placement.extent).x - column * CELL_TILES, CELL_TILES);
    if member >= width {
        return;
    }
    let style = draws[placement.draw].style;
    let pop_item = select(NONE, draws[placement.draw].link, (style & PUSH) != 0u);

    var winding = 0i;
    for (var earlier = index - column; earlier <= index; earlier++) {
        winding += cells[earlier].entering;
    }
    var solid = inside_bits(winding, style);
    var pair = cells[index].first_pair;
    for (var rest = touched; rest != 0u; rest &= rest - 1u) {
        if (rest & ~(rest - 1u) & member_tiles(member)) != 0u {
            pairs[pair].winding = winding;
        }
        winding += pairs[pair].crossings;
        pair++;
        let behind = rest ^ (rest - 1u);
        solid = (solid & behind) | (inside_bits(winding, style) & ~behind);
    }
    solid &= ~touched & (~0u >> (CELL_TILES - width));

    let origin = unpack_xy(placement.origin);
    let first_tile = (origin.y + row) * params.tiles.x + origin.x + column * CELL_TILES;
    if member == 0u {
        cells[index].solid = solid;
        cells[index].first_tile = first_tile;
        cells[index].pop_item = pop_item;
    }
    let occludes = (style & OCCLUDES) != 0u && placement.tint >> 24u == 0xffu;
    for (var rest = (touched | solid) & member_tiles(member); rest != 0u; rest &= rest - 1u) {
        let bit = firstTrailingBit(rest);
        count_entries(first_tile + bit, item, pop_item);
        if occludes && ((solid >> bit) & 1u) != 0u {
            atomicMax(&tiles[first_tile + bit].floor, item);
        }
    }
}

@compute @workgroup_size(THREADS)
fn main(grid: Grid) {
    let count = total(CELLS) * CELL_TEAM;
    for (var index = first_block(grid) + grid.thread; index < count; index += stride(grid)) {
        wind_cell(index / CELL_TEAM, index % CELL_TEAM);
    }
}
