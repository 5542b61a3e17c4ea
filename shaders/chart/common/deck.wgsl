// Rows of a density, sorted so that they can be counted in workgroup memory.
//
// Cells are dealt to the hands in turn, so a crowded part of the chart is shared among all of them.
// A row's card is the number of its cell within that hand.

const HANDS = 256u;
const HAND_CELLS = 4096u;
const DECK_ROWS = 4096u;

struct Deck {
    // Where each hand's cards begin, and in the high half where they end.
    hands: array<u32, HANDS>,
    // Two to a word.
    cards: array<u32, DECK_ROWS / 2u>,
}
