// Counts the cards of a density. A workgroup takes one hand from each deck of a pile.

#import chart/common/deck
#import raster/common/grid

const PILE_DECKS = 1024u;
// So many threads read one deck together, which keeps their loads in one sector.
const TEAM = 4u;

struct Params {
    decks: u32,
    cells: u32,
    padding: vec2u,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage> decks: array<Deck>;
@group(0) @binding(2) var<storage, read_write> counts: array<atomic<u32>>;

var<workgroup> hand_counts: array<atomic<u32>, HAND_CELLS>;

@compute @workgroup_size(THREADS)
fn main(
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
) {
    let jobs = HANDS * ((params.decks + PILE_DECKS - 1u) / PILE_DECKS);
    let hand_cells = (params.cells + HANDS - 1u) / HANDS;
    for (var job = group.x; job < jobs; job += groups.x) {
        let hand = job % HANDS;
        let first = job / HANDS * PILE_DECKS;
        let last = min(first + PILE_DECKS, params.decks) - 1u;
        for (var card = thread; card < hand_cells; card += THREADS) {
            atomicStore(&hand_counts[card], 0u);
        }
        workgroupBarrier();

        for (var deck = first + thread / TEAM; deck <= last; deck += THREADS / TEAM) {
            let span = decks[deck].hands[hand];
            for (var place = (span & 0xffffu) + thread % TEAM; place < (span >> 16u); place += TEAM) {
                let card = extractBits(decks[deck].cards[place / 2u], 16u * (place % 2u), 16u);
                atomicAdd(&hand_counts[card], 1u);
            }
        }
        workgroupBarrier();

        for (var card = thread; card < hand_cells; card += THREADS) {
            let count = atomicLoad(&hand_counts[card]);
            if count > 0u {
                atomicAdd(&counts[card * HANDS + hand], count);
            }
        }
    }
}
