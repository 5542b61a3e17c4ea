// Fills the ranges that `reserve` made. A team for each cell writes its entries to their buckets,
// and a thread for each piece moves it next to the other pieces of its pair.

#import raster/common/totals

@group(0) @binding(2) var<storage> cells: array<Cell>;
@group(0) @binding(3) var<storage> pieces: array<Piece>;
@group(0) @binding(4) var<storage> pairs: array<Pair>;
@group(0) @binding(5) var<storage, read_write> buckets: array<SharedBucket>;
@group(0) @binding(6) var<storage, read_write> keys: array<u32>;
@group(0) @binding(7) var<storage, read_write> entries: array<Entry>;
@group(0) @binding(8) var<storage, read_write> sorted_pieces: array<vec2u>;

fn write_entry(tile: u32, item: u32, pair: u32) {
    let bucket = bucket_index(tile, item);
    let slot = buckets[bucket].first_entry + atomicAdd(&buckets[bucket].entries, 1u);
    keys[slot] = item;
    entries[slot] = Entry(pair, bucket);
}

// Every CELL_TEAM-th tile of a cell, from the member's own on, or all if it has the cell to itself.
fn member_tiles(index: u32, team_bits: u32) -> u32 {
    return select(0x01010101u << (index % CELL_TEAM), NONE, team_bits == 0u);
}

fn scatter_cell(cell: Cell, own_tiles: u32) {
    for (var rest = (cell.touched | cell.solid) & own_tiles; rest != 0u; rest &= rest - 1u) {
        let bit = firstTrailingBit(rest);
        let pair = select(pair_index(cell.first_pair, cell.touched, bit), NONE, ((cell.solid >> bit) & 1u) != 0u);
        write_entry(cell.first_tile + bit, cell.item, pair);
        // A layer is popped in exactly the tiles where it is pushed.
        if cell.pop_item != NONE {
            write_entry(cell.first_tile + bit, cell.pop_item, pair);
        }
    }
}

fn scatter_piece(piece: Piece) {
    if piece.target_index != NONE {
        sorted_pieces[pairs[piece.target_index].first_piece + piece.slot] = piece.ends;
    }
}

@compute @workgroup_size(THREADS)
fn main(
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
) {
    let team_bits = cell_team_bits(counters[CELLS], counters[PAIRS]);
    let cell_threads = total(CELLS) << team_bits;
    let count = cell_threads + total(PIECES);
    for (var index = first_block(group) + thread; index < count; index += stride(groups)) {
        if index < cell_threads {
            scatter_cell(cells[index >> team_bits], member_tiles(index, team_bits));
        } else {
            scatter_piece(pieces[index - cell_threads]);
        }
    }
}
