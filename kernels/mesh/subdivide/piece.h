#include "mesh/common/params.h"

// A new half-edge, as a part of an old one.
typedef struct {
    uint source;
    // How many pieces of the same source come before it.
    uint step;
    bool is_last;
} Piece;

// Each index up to the number of new half-edges gives another piece. `sources` lists the old
// half-edges, with the split ones first.
INLINE Piece piece_at(Params params, const GLOBAL uint *sources, uint index) {
    uint pieces = params.inserts + 1u;
    if (index >= params.splits * pieces) {
        Piece whole = {sources[index - params.splits * params.inserts], 0u, true};
        return whole;
    }
    Piece part = {sources[index / pieces], index % pieces, index % pieces == params.inserts};
    return part;
}
