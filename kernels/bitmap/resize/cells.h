// What a resize works on. A pass adds up a window of cells for each cell that it writes. Cells are
// pixels, except between passes, where they are the sums of parts of a window.
//
// The arithmetic, `integer.h` or `float.h`, defines Sum, Line and these: `lift`, `add_weighted`,
// `carry`, `sum_span`, `finish`, `read_sum` and `write_sum`.

#include "bitmap/format.h"

#define THREADS 256u

#ifndef COLUMN_TAPS
// No span has more columns.
#define COLUMN_TAPS 2u
// Rows are read this many at a time, so that their loads overlap.
#define ROW_BATCH 2u
#define HAS_MORE_ROWS 0u
#define READS_SUMS 0u
#define WRITES_SUMS 0u
#define WEIGHS_BY_ALPHA 1u
#define IN_LINEAR_LIGHT 1u
#define IS_PREMULTIPLIED 0u
#endif

// The cells along one axis that one output covers. Those between its ends have the full weight.
typedef struct {
    uint first;
    uint count;
    uint first_weight;
    uint last_weight;
} Span;

// A launch writes a band of rows.
typedef struct {
    uint2 full_weight;
    uint source_width;
    uint target_width;
    uint first_row;
    uint end_row;
    // The cell at which each binding begins.
    uint source_start;
    uint target_start;
    uint columns_per_group;
    uint groups_per_row;
    // The sum of a whole window's weights, for integers.
    uint total_weight;
    float total_weight_reciprocal;
} Params;

// All that a launch is given.
typedef struct {
    Params params;
    const GLOBAL uint *restrict source;
    GLOBAL uint *restrict destination;
    const GLOBAL uint4 *restrict columns;
    const GLOBAL uint4 *restrict rows;
    // For integers, linear light at each half step of a 16-bit sRGB level.
    const GLOBAL uint *restrict light;
} Pass;

// Spans are read as quads, which takes one load.
INLINE Span span_at(const GLOBAL uint4 *spans, uint index) {
    uint4 quad = spans[index];
    Span span = {quad.x, quad.y, quad.z, quad.w};
    return span;
}

// It is zero past the span's end.
INLINE uint weight_of(Span span, uint full_weight, uint index) {
    return index == 0u ? span.first_weight
         : index + 1u < span.count ? full_weight
         : index + 1u == span.count ? span.last_weight : 0u;
}

// A pixel moves in the widest pieces that its size is a multiple of.
#define PIECE_BITS (CHANNELS == 3u ? SAMPLE_BITS : PIXEL_BITS)
#define PIXEL_PIECES (PIXEL_BITS / PIECE_BITS)
#if PIECE_BITS == 8
typedef uchar Piece;
#elif PIECE_BITS == 16
typedef ushort Piece;
#else
typedef uint Piece;
#endif

INLINE uint4 read_pixel(const GLOBAL uint *pixels, uint index) {
    uint words[4] = {0u};
#if PIECE_BITS == 128
    return ((const GLOBAL uint4 *)pixels)[index];
#elif PIECE_BITS == 64
    uint2 pair = ((const GLOBAL uint2 *)pixels)[index];
    words[0] = pair.x, words[1] = pair.y;
#else
    const GLOBAL Piece *pieces = (const GLOBAL Piece *)pixels + index * PIXEL_PIECES;
    if (CHANNELS == 3u) {
        return make_uint4(pieces[0], pieces[1], pieces[2], 0u);
    }
    words[0] = pieces[0];
#endif
    return unpack_pixel(words, 0u);
}

INLINE void write_pixel(GLOBAL uint *pixels, uint index, uint4 lanes) {
    uint words[4] = {0u};
    pack_pixel(words, 0u, lanes);
#if PIECE_BITS == 128
    ((GLOBAL uint4 *)pixels)[index] = lanes;
#elif PIECE_BITS == 64
    ((GLOBAL uint2 *)pixels)[index] = make_uint2(words[0], words[1]);
#else
    UNROLL for (uint i = 0; i < PIXEL_PIECES; i++) {
        ((GLOBAL Piece *)pixels)[index * PIXEL_PIECES + i] = (Piece)(CHANNELS == 3u ? sample_of(lanes, i) : words[0]);
    }
#endif
}
