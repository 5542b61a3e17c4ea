#import mesh/common/params

// The old half-edges, with the split ones first.
@group(0) @binding(1) var<storage> sources: array<u32>;

// A new half-edge, as a part of an old one.
struct Piece {
    source: u32,
    // How many pieces of the same source come before it.
    step: u32,
    is_last: bool,
}

// Each index up to the number of new half-edges gives another piece.
fn piece_at(index: u32) -> Piece {
    let pieces = params.inserts + 1u;
    if index >= params.splits * pieces {
        return Piece(sources[index - params.splits * params.inserts], 0u, true);
    }
    return Piece(sources[index / pieces], index % pieces, index % pieces == params.inserts);
}
