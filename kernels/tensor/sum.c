// A thread for each segment of each line: its total, or its prefix sums in place.
// `shaders/tensor/sum.wgsl` explains the parameters.

#include "chart/common/grid.h"
#include "tensor/element.h"

#define SEGMENT 32u

enum { TOTAL, INCLUSIVE, EXCLUSIVE };
#ifndef KIND
#define KIND 0u
#endif

typedef struct {
    uint len, lines, segments, count;
} SumParams;

#if IS_FLOAT(OUTPUT)
typedef Real Sum;
#else
typedef ulong Sum;
#endif

KERNEL(THREADS)(SumParams params, GLOBAL Sum *restrict values, GLOBAL Sum *restrict totals) {
    FOR_EACH(own, params.count) {
        uint first = own / params.lines % params.segments * SEGMENT;
        uint top = own / params.lines / params.segments * params.len;
        Sum sum = KIND != TOTAL && params.segments > 1u ? totals[own] : 0;
        for (uint row = first; row < min(first + SEGMENT, params.len); row++) {
            uint at = (top + row) * params.lines + own % params.lines;
            Sum before = sum;
            sum += values[at];
            if (KIND != TOTAL) {
                values[at] = KIND == EXCLUSIVE ? before : sum;
            }
        }
        if (KIND == TOTAL) {
            totals[own] = sum;
        }
    }
}
