// What the rows of a density's cell come to. Each cell has three words: their count, and then the
// low and the high word of their sum, or the bits of their greatest, or of their least flipped.

enum { MEAN, LEAST, GREATEST };
#ifndef AGGREGATE
#define AGGREGATE 0u
#endif
// Quantities run from zero to this.
#define FULL_QUANTITY 4e9f
