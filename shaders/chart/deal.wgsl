// Sorts a density's rows into decks, by counting. A thread stands for a hand.

#import chart/common/deck
#import chart/common/density
#import scan/workgroup

const ROWS_EACH = DECK_ROWS / THREADS;

@group(0) @binding(5) var<storage, read_write> decks: array<Deck>;

// Each hand's number of cards, and then the place of its next one.
var<workgroup> cursors: array<atomic<u32>, HANDS>;
var<workgroup> cards: array<atomic<u32>, DECK_ROWS / 2u>;

@compute @workgroup_size(THREADS)
fn main(
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
) {
    let rows = params.columns.rows;
    for (var first = group.x * DECK_ROWS; first < rows; first += groups.x * DECK_ROWS) {
        let deck = (params.columns.first_row + first) / DECK_ROWS;
        var cells: array<u32, ROWS_EACH>;
        for (var turn = 0u; turn < ROWS_EACH; turn++) {
            // With no branch around the loads, all of them can be under way at once.
            let row = first + turn * THREADS + thread;
            cells[turn] = select(NO_CELL, cell_of(min(row, rows - 1u)), row < rows);
        }
        atomicStore(&cursors[thread], 0u);
        for (var word = thread; word < DECK_ROWS / 2u; word += THREADS) {
            atomicStore(&cards[word], 0u);
        }
        workgroupBarrier();

        for (var turn = 0u; turn < ROWS_EACH; turn++) {
            if cells[turn] != NO_CELL {
                atomicAdd(&cursors[cells[turn] % HANDS], 1u);
            }
        }
        workgroupBarrier();

        let count = atomicLoad(&cursors[thread]);
        let begin = workgroup_scan(thread, count).before;
        atomicStore(&cursors[thread], begin);
        decks[deck].hands[thread] = begin | ((begin + count) << 16u);
        workgroupBarrier();

        for (var turn = 0u; turn < ROWS_EACH; turn++) {
            if cells[turn] != NO_CELL {
                let place = atomicAdd(&cursors[cells[turn] % HANDS], 1u);
                atomicOr(&cards[place / 2u], (cells[turn] / HANDS) << (16u * (place % 2u)));
            }
        }
        workgroupBarrier();

        for (var word = thread; word < DECK_ROWS / 2u; word += THREADS) {
            decks[deck].cards[word] = atomicLoad(&cards[word]);
        }
    }
}
