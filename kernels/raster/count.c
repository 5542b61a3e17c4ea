// A thread for each piece: takes a slot in its pair, and adds its winding.

#include "raster/common/grid.h"
#include "raster/common/runs.h"

KERNEL(THREADS)(Params params, const GLOBAL uint *restrict counters, const GLOBAL Cell *restrict cells,
                GLOBAL Piece *restrict pieces, GLOBAL Pair *restrict pairs) {
    uint count = total(counters, PIECES);
    FOR_EACH_BLOCK(block, count) {
        uint index = block + thread_index();
        Piece piece = {make_uint2(0u, 0u), NONE, 0u};
        if (index < count) {
            piece = pieces[index];
        }
        uint pair = 0u;
        if (piece.target_index != NONE) {
            const GLOBAL Cell *cell = &cells[piece.target_index / CELL_TILES];
            piece.target_index = pair = pair_index(cell->first_pair, cell->touched, piece.target_index % CELL_TILES);
            if (top_crossing(piece.ends) != 0) {
                atomic_add(&pairs[pair].crossings, top_crossing(piece.ends));
            }
        }
        piece.slot = take_ticket(&pairs[pair].pieces, piece.target_index);
        if (piece.target_index != NONE) {
            pieces[index] = piece;
        }
    }
}
