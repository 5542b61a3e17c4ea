// A thread for each piece: moves it next to the other pieces of its pair.

#import raster/common/totals

@group(0) @binding(2) var<storage> pieces: array<Piece>;
@group(0) @binding(3) var<storage> pairs: array<Pair>;
@group(0) @binding(4) var<storage, read_write> sorted_pieces: array<vec2u>;

@compute @workgroup_size(THREADS)
fn main(grid: Grid) {
    let count = total(PIECES);
    for (var index = first_block(grid) + grid.thread; index < count; index += stride(grid)) {
        let piece = pieces[index];
        if piece.home != NONE {
            sorted_pieces[pairs[piece.home].first_piece + piece.slot] = piece.ends;
        }
    }
}
