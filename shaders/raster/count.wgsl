// A thread for each piece: takes a slot in its pair, and adds its winding.

#import raster/common/runs
#import raster/common/totals

@group(0) @binding(2) var<storage> cells: array<Cell>;
// Each is a Piece.
@group(0) @binding(3) var<storage, read_write> pieces: array<Record>;
@group(0) @binding(4) var<storage, read_write> pairs: array<SharedPair>;

@compute @workgroup_size(THREADS)
fn main(
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
) {
    let count = total(PIECES);
    for (var block = first_block(group); block < count; block += stride(groups)) {
        let index = block + thread;
        var piece = Piece(vec2u(), NONE, 0u);
        if index < count {
            let record = pieces[index];
            piece = Piece(record.xy, record.z, record.w);
        }
        var pair = NONE;
        if piece.target_index != NONE {
            let cell = piece.target_index / CELL_TILES;
            pair = pair_index(cells[cell].first_pair, cells[cell].touched, piece.target_index % CELL_TILES);
            if top_crossing(piece.ends) != 0i {
                atomicAdd(&pairs[pair].crossings, top_crossing(piece.ends));
            }
        }
        let run = run_of(thread, pair);
        var first_slot = 0u;
        if pair != NONE && run.rank == 0u {
            first_slot = atomicAdd(&pairs[pair].pieces, run.length);
        }
        let slot = from_first_of(run, thread, first_slot) + run.rank;
        if pair != NONE {
            pieces[index] = Record(piece.ends, pair, slot);
        }
    }
}
