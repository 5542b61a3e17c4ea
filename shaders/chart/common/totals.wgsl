// What the rows of a density's cell come to. Each cell has three words: their count, and then the
// low and the high word of their sum, or the bits of their greatest, or of their least flipped.

const MEAN = 0u;
const LEAST = 1u;
const GREATEST = 2u;
const AGGREGATE = 0u;
// Quantities run from zero to this.
const FULL_QUANTITY = 4e9f;
