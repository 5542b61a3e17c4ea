// Area resize in one pass. A workgroup makes a run of pixels in each row of a band. For each row
// its threads add up the source columns, a chunk at a time, and then each adds its own span of those.
// A source row that two output rows share is read again from the cache.

#include "tensor/element.h"

#define THREADS 256u

// Whether rows are packed and aligned, so that a thread can load four samples at once.
#ifndef READS_QUADS
#define READS_QUADS 0u
#endif
#define LOAD_SAMPLES (READS_QUADS ? 4u : 1u)

// The rows that a thread loads before it adds any. It takes that many to fill the memory bus.
#ifndef LOAD_ROWS
#define LOAD_ROWS 6u
#endif

// `shaders/tensor/resize.wgsl` explains the fields.
typedef struct {
    uint4 strides;
    uint2 cell, window;
    float2 unit;
    uint input_first, output_first, lane_stride, lanes, inner_planes;
    uint width, first_row, rows, run_pixels, runs, band_rows, bands, first_group, padding;
} ResizeParams;

// The sums down a column, and over a window. Signed integers are offset to unsigned, and those of
// 64 bits are added as two halves.
#if IS_FLOAT(INPUT)
typedef Real Column;
typedef Real Total;
#define WEIGHT(overlap, unit) ((Real)(overlap) * (unit))
#define TERM(bits, part) to_real(bits, INPUT)
#define ADD_WEIGHTED(sum, term, weight) sum = fma(term, weight, sum)
#else
#if BIT_COUNT(INPUT) == 8u
typedef uint Column;
#else
typedef ulong Column;
#endif
typedef ulong Total;
#define WEIGHT(overlap, unit) (overlap)
#define TERM(bits, part) (Column)(uint)(((bits) ^ sign_bit(INPUT)) >> 32u * (part))
#define ADD_WEIGHTED(sum, term, weight) sum += (term) * (weight)
#endif
#define PARTS (BIT_COUNT(INPUT) == 64u && !IS_FLOAT(INPUT) ? 2u : 1u)
#define CHUNK (2048u / PARTS)

// The first source pixel that `first` covers, and the one past the last that those before `end` do.
INLINE uint2 span(uint first, uint end, uint cell, uint window) {
    return make_uint2(first * window / cell, (end * window + cell - 1u) / cell);
}

INLINE uint overlap(uint own, uint at, uint cell, uint window) {
    return min((own + 1u) * window, (at + 1u) * cell) - max(own * window, at * cell);
}

INLINE Output mean(const Total *sum, uint2 window, float2 unit) {
    uint weight = window.x * window.y;
#if IS_FLOAT(INPUT)
    return (Output)from_real(sum[0] / ((Real)weight * unit.x * unit.y), OUTPUT);
#else
    ulong high = PARTS == 2u ? sum[PARTS - 1u] : 0u;
    return (Output)(((high / weight << 32) + ((high % weight << 32) + sum[0] + weight / 2u) / weight) ^ sign_bit(INPUT));
#endif
}

KERNEL(THREADS)(ResizeParams params, const GLOBAL Input *restrict input, GLOBAL Output *restrict output) {
    SHARED Column columns[PARTS][CHUNK];
    uint thread = thread_index(), number = params.first_group + group_index();
    uint plane = number / params.runs / params.bands;
    uint first_row = number / params.runs % params.bands * params.band_rows;
    uint top = params.input_first + plane / params.inner_planes * params.strides.x
        + plane % params.inner_planes * params.strides.y;

    uint lanes = params.lanes, left = number % params.runs * params.run_pixels;
    uint right = min(left + params.run_pixels, params.width);
    uint2 samples = span(left, right, params.cell.x, params.window.x) * lanes;
    uint x = min(left + thread / lanes, right - 1u), lane = thread % lanes;
    uint2 own = span(x, x + 1u, params.cell.x, params.window.x);

    for (uint row = first_row; row < min(first_row + params.band_rows, params.rows); row++) {
        uint y = params.first_row + row;
        uint2 rows = span(y, y + 1u, params.cell.y, params.window.y);
        Total total[PARTS] = {0};
        for (uint chunk = samples.x / LOAD_SAMPLES * LOAD_SAMPLES; chunk < samples.y; chunk += CHUNK) {
            for (uint at = thread * LOAD_SAMPLES; at < min(CHUNK, samples.y - chunk); at += THREADS * LOAD_SAMPLES) {
                uint sample = chunk + at;
                uint first = top + (READS_QUADS ? sample : sample / lanes * params.strides.w + sample % lanes * params.lane_stride);
                Column sums[LOAD_SAMPLES][PARTS] = {{0}};
                for (uint upper = rows.x; upper < rows.y; upper += LOAD_ROWS) {
                    Input loaded[LOAD_ROWS][LOAD_SAMPLES];
                    UNROLL for (uint i = 0u; i < LOAD_ROWS; i++) {
                        // Past the last row it loads that again, which costs less than a branch.
                        uint index = first + min(upper + i, rows.y - 1u) * params.strides.z;
#if READS_QUADS
                        InputQuad quad = *(const GLOBAL InputQuad *)(input + index);
                        loaded[i][0] = quad.x, loaded[i][1] = quad.y, loaded[i][2] = quad.z, loaded[i][3] = quad.w;
#else
                        loaded[i][0] = input[index];
#endif
                    }
                    UNROLL for (uint i = 0u; i < LOAD_ROWS; i++) {
                        Column weight = WEIGHT(overlap(y, upper + i, params.cell.y, params.window.y), params.unit.y);
                        UNROLL for (uint j = 0u; j < LOAD_SAMPLES * PARTS; j++) {
                            if (upper + i < rows.y) {
                                ADD_WEIGHTED(sums[j / PARTS][j % PARTS], TERM(loaded[i][j / PARTS], j % PARTS), weight);
                            }
                        }
                    }
                }
                UNROLL for (uint j = 0u; j < LOAD_SAMPLES * PARTS; j++) {
                    columns[j % PARTS][at + j / PARTS] = sums[j / PARTS][j % PARTS];
                }
            }
            sync_group();
            uint2 within = (make_uint2(chunk, chunk + CHUNK) + (lanes - 1u - lane)) / lanes;
            for (uint at = max(own.x, within.x); at < min(own.y, within.y); at++) {
                Total weight = WEIGHT(overlap(x, at, params.cell.x, params.window.x), params.unit.x);
                UNROLL for (uint part = 0u; part < PARTS; part++) {
                    ADD_WEIGHTED(total[part], (Total)columns[part][at * lanes + lane - chunk], weight);
                }
            }
            sync_group();
        }
        if (thread < (right - left) * lanes) {
            uint at = ((plane * params.rows + row) * params.width + left) * lanes + thread;
            output[params.output_first + at] = mean(total, params.window, params.unit);
        }
    }
}
