// A thread for each piece: takes a slot in its pair, and adds its winding.

#import raster/common/totals

@group(0) @binding(2) var<storage> cells: array<Cell>;
@group(0) @binding(3) var<storage, read_write> pieces: array<Piece>;
@group(0) @binding(4) var<storage, read_write> pairs: array<SharedPair>;

@compute @workgroup_size(THREADS)
fn main(grid: Grid) {
    let count = total(PIECES);
    for (var index = first_block(grid) + grid.thread; index < count; index += stride(grid)) {
        let piece = pieces[index];
        if piece.home == NONE {
            continue;
        }
        let cell = piece.home / CELL_TILES;
        let pair = pair_index(cells[cell].first_pair, cells[cell].touched, piece.home % CELL_TILES);
        if top_crossing(piece.ends) != 0i {
            atomicAdd(&pairs[pair].crossings, top_crossing(piece.ends));
        }
        pieces[index] = Piece(piece.ends, pair, atomicAdd(&pairs[pair].pieces, 1u));
    }
}
