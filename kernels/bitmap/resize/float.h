// Sums of half and full floats. The weights of a window add up to one, so no sum overflows.

#include "bitmap/resize/cells.h"
#include "device/srgb.h"

#define SUM_QUADS (3u + WEIGHS_BY_ALPHA)

typedef struct {
    float4 plain;
    // Colour times alpha. It stays zero unless WEIGHS_BY_ALPHA.
    float4 weighted;
    // The highest `rank` and the highest inverted one. An average lies between those two samples,
    // and holding it there keeps a constant image constant to the last bit.
    uint4 high;
    uint4 low;
} Sum;

INLINE Sum no_sum(void) {
    uint4 zero = make_uint4(0u, 0u, 0u, 0u);
    Sum sum = {as_float4(zero), as_float4(zero), zero, zero};
    return sum;
}

// Integers in the order of the floats.
INLINE uint rank(float value) {
    return as_uint(value) ^ (as_uint(as_int(value) >> 31) | SIGN);
}

INLINE float from_rank(uint order) {
    return as_float(order >= SIGN ? order ^ SIGN : ~order);
}

INLINE Sum lift(Pass pass, uint4 samples) {
    Sum sum = no_sum();
    sum.plain = to_values(samples);
    sum.high = EACH_LANE(uint4, rank, sum.plain);
    sum.low = sum.high ^ 0xffffffffu;
    if (IN_LINEAR_LIGHT) {
        float4 straight = sum.plain / color_scale(sum.plain.w, IS_PREMULTIPLIED);
        sum.plain = EACH_COLOR(srgb_to_linear, straight);
    }
    if (WEIGHS_BY_ALPHA) {
        sum.weighted = sum.plain * sum.plain.w;
    }
    return sum;
}

INLINE Sum add_times(Sum sum, Sum other, float factor) {
    float4 factors = make_float4(factor, factor, factor, factor);
    sum.plain = fma(other.plain, factors, sum.plain);
    if (WEIGHS_BY_ALPHA) {
        sum.weighted = fma(other.weighted, factors, sum.weighted);
    }
    sum.high = max(sum.high, other.high);
    sum.low = max(sum.low, other.low);
    return sum;
}

INLINE Sum add_weighted(Sum sum, Sum other, uint weight) {
    // An infinity times zero would be NaN.
    return weight != 0u ? add_times(sum, other, as_float(weight)) : sum;
}

INLINE Sum carry(Sum sum) {
    return sum;
}

INLINE Sum read_sum(const GLOBAL uint4 *quads) {
    Sum sum = {as_float4(quads[0]), WEIGHS_BY_ALPHA ? as_float4(quads[SUM_QUADS - 1u]) : no_sum().weighted, quads[1], quads[2]};
    return sum;
}

INLINE void write_sum(GLOBAL uint4 *quads, Sum sum) {
    quads[0] = as_uint4(sum.plain);
    quads[1] = sum.high;
    quads[2] = sum.low;
    if (WEIGHS_BY_ALPHA) {
        quads[SUM_QUADS - 1u] = as_uint4(sum.weighted);
    }
}

INLINE float bounded(float mean, uint high, uint low, bool is_an_average) {
    bool is_constant = high == ~low;
    return is_an_average && (is_constant || !isnan(mean)) ? from_rank(min(max(rank(mean), ~low), high)) : mean;
}

INLINE uint4 finish(Pass pass, Sum sum) {
    float alpha = sum.plain.w;
    // A window with no alpha at all keeps its plain average.
    float4 mean = WEIGHS_BY_ALPHA && alpha != 0.0f ? sum.weighted / alpha : sum.plain;
    if (IN_LINEAR_LIGHT) {
        mean = EACH_COLOR(linear_to_srgb, mean) * color_scale(alpha, IS_PREMULTIPLIED);
    }
    // Premultiplied colour that went through linear light is no average, unless alpha is constant.
    bool is_an_average = !IS_PREMULTIPLIED || sum.high.w == ~sum.low.w;
    return to_samples(make_float4(bounded(mean.x, sum.high.x, sum.low.x, is_an_average),
                                  bounded(mean.y, sum.high.y, sum.low.y, is_an_average),
                                  bounded(mean.z, sum.high.z, sum.low.z, is_an_average),
                                  bounded(alpha, sum.high.w, sum.low.w, true)));
}

// A sum for each thread. With all four quads it fills the 16 KiB that every device has.
typedef struct {
    uint4 quads[SUM_QUADS][THREADS];
} Line;

INLINE Sum published(LOCAL Line *line, uint thread) {
    float4 weighted = WEIGHS_BY_ALPHA ? as_float4(line->quads[SUM_QUADS - 1u][thread]) : no_sum().weighted;
    Sum sum = {as_float4(line->quads[0][thread]), weighted, line->quads[1][thread], line->quads[2][thread]};
    return sum;
}

// The weighted sum of the `column`s of the threads in `span`. Every thread must call this together.
INLINE Sum sum_span(Pass pass, LOCAL Line *line, uint thread, Sum column, Span span, bool is_wanted) {
    line->quads[0][thread] = as_uint4(column.plain);
    line->quads[1][thread] = column.high;
    line->quads[2][thread] = column.low;
    if (WEIGHS_BY_ALPHA) {
        line->quads[SUM_QUADS - 1u][thread] = as_uint4(column.weighted);
    }
    sync_group();
    Sum sum = no_sum();
    if (is_wanted) {
        uint last = span.first + span.count - 1u;
        for (uint at = span.first + 1u; at < last; at++) {
            sum = add_times(sum, published(line, at), 1.0f);
        }
        sum = add_weighted(sum, published(line, span.first), span.first_weight);
        sum = add_weighted(sum, published(line, last), span.count > 1u ? span.last_weight : 0u);
    }
    return sum;
}
