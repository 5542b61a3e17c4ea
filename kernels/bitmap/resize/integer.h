// Exact sums of 8- and 16-bit samples with whole weights, rounded once.

#include "bitmap/resize/cells.h"
#include "bitmap/resize/wide.h"
#include "device/srgb.h"

#define LIGHT_ONE 0x1p28f
// A quotient of 8 bits in floats is off by under half of this.
#define ESTIMATE_ERROR 0x1p-10f
// Whether `narrow.h` applies. Digits have 15 bits while the weights of each axis add up to 2¹⁶ at most.
#define IS_NARROW (WEIGHS_BY_ALPHA && SAMPLE_BITS == 8 && DIGIT_BITS == 15 && !IN_LINEAR_LIGHT && !READS_SUMS)
#define SUM_QUADS (DIGITS * (1u + WEIGHS_BY_ALPHA))

typedef struct {
    // With WEIGHS_BY_ALPHA, its colours count only if its alpha is zero.
    Wide plain;
    // Colour times alpha. It stays zero unless WEIGHS_BY_ALPHA.
    Wide weighted;
} Sum;

INLINE Sum no_sum(void) {
    Sum sum = {wide_zero(), wide_zero()};
    return sum;
}

INLINE uint4 light_at(Pass pass, uint4 half_steps) {
    return make_uint4(pass.light[half_steps.x], pass.light[half_steps.y], pass.light[half_steps.z], 0u);
}

// The level of the brightest colour that a pixel can have.
INLINE uint white_level(uint alpha) {
    return IS_PREMULTIPLIED ? alpha : TOP_LEVEL;
}

INLINE Sum lift(Pass pass, uint4 samples) {
    uint4 values = samples;
    if (IN_LINEAR_LIGHT) {
        uint white = max(white_level(samples.w), 1u);
        uint4 levels = IS_PREMULTIPLIED ? (min(samples, white) * 0xffffu + white / 2u) / white
                                        : samples * (0xffffu / TOP_LEVEL);
        values = light_at(pass, 2u * levels);
        values.w = samples.w;
    }
    Sum sum = {widen(values), wide_zero()};
    if (WEIGHS_BY_ALPHA) {
        sum.weighted = multiply_add(sum.weighted, sum.plain, make_uint4(samples.w, samples.w, samples.w, 0u));
        sum.weighted = IS_NARROW ? sum.weighted : carried(sum.weighted);
    }
    return sum;
}

INLINE Sum add_weighted(Sum sum, Sum other, uint weight) {
    sum.plain = multiply_add(sum.plain, other.plain, in_all_lanes(weight));
    sum.weighted = multiply_add(sum.weighted, other.weighted, in_all_lanes(weight));
    return sum;
}

INLINE Sum carry(Sum sum) {
    sum.plain = carried(sum.plain);
    sum.weighted = carried(sum.weighted);
    return sum;
}

// A sum's quads, in the order that memory has them.
#define QUAD_OF(sum, i) ((i) < DIGITS ? &(sum).plain : &(sum).weighted)->digits[(i) % DIGITS]
#define EACH_QUAD(i) UNROLL for (uint i = 0; i < SUM_QUADS; i++)

INLINE Sum read_sum(const GLOBAL uint4 *quads) {
    Sum sum = no_sum();
    EACH_QUAD(i) {
        QUAD_OF(sum, i) = quads[i];
    }
    return carry(sum);
}

INLINE void write_sum(GLOBAL uint4 *quads, Sum sum) {
    EACH_QUAD(i) {
        quads[i] = QUAD_OF(sum, i);
    }
}

// Rounds ties up. An estimate in floats leaves two candidates, and one exact comparison with the
// point halfway between them decides. That difference is small, so the lowest bits show its sign.
INLINE uint4 divide_by_total_weight(Params params, Wide sum) {
    uint4 below = convert_uint4(approximate(sum) * params.total_weight_reciprocal);
    uint4 excess = wrapped(sum) - below * params.total_weight - (params.total_weight + 1u) / 2u;
    return below + 1u - (excess >> 31u);
}

// The same for any divisor and a quotient of 8 bits, of which these have the lowest bits. Far from
// the halfway point the difference may not be small, but there the estimate decides.
INLINE uint divide_to_byte(uint sum, uint divisor, float estimate) {
    uint below = (uint)estimate;
    float past_halfway = estimate - (float)below - 0.5f;
    bool is_close = DIGITS == 1u || fabs(past_halfway) < ESTIMATE_ERROR;
    return below + (is_close ? as_int(2u * (sum - below * divisor) - divisor) >= 0 : past_halfway > 0.0f);
}

INLINE uint4 divide_to_bytes(Wide sum, Wide divisor) {
    float4 estimate = approximate(sum) * (1.0f / approximate(divisor).x);
    uint4 low = wrapped(sum);
    uint by = wrapped(divisor).x;
    return make_uint4(divide_to_byte(low.x, by, estimate.x), divide_to_byte(low.y, by, estimate.y),
                      divide_to_byte(low.z, by, estimate.z), 0u);
}

// The same for any quotient, in the colour lanes. In linear light it gives a 16-bit sRGB level.
INLINE uint4 divide(Pass pass, Wide sum, Wide divisor) {
    if (SAMPLE_BITS == 8u && !IN_LINEAR_LIGHT) {
        return divide_to_bytes(sum, divisor);
    }
    sum = carried(sum), divisor = carried(divisor);
    float4 estimate = approximate(sum) * (1.0f / approximate(divisor).x);
    estimate.w = 0.0f;
    if (IN_LINEAR_LIGHT) {
        estimate *= 1.0f / LIGHT_ONE;
        uint4 below = min(convert_uint4(EACH_COLOR(linear_to_srgb, estimate) * 65535.0f), 0xfffeu);
        return below + is_at_least(sum, wide_product(divisor, light_at(pass, 2u * below + 1u)));
    }
    uint4 below = convert_uint4(estimate);
    Wide doubled = carried(multiply_add(sum, sum, in_all_lanes(1u)));
    return below + is_at_least(doubled, wide_product(divisor, 2u * below + 1u));
}

INLINE uint4 finish(Pass pass, Sum sum) {
    uint4 means = divide_by_total_weight(pass.params, sum.plain);
    if (!WEIGHS_BY_ALPHA && !IN_LINEAR_LIGHT) {
        return means;
    }
    Wide dividend = sum.plain, divisor = widen(in_all_lanes(pass.params.total_weight));
    // A window with no alpha at all keeps its plain average.
    if (WEIGHS_BY_ALPHA && approximate(sum.plain).w > 0.0f) {
        dividend = sum.weighted;
        divisor = alpha_lanes(sum.plain);
    }
    uint4 color = divide(pass, dividend, divisor);
    if (IN_LINEAR_LIGHT) {
        color = (color * white_level(means.w) + 0x7fffu) / 0xffffu;
    }
    color.w = means.w;
    return color;
}

// How many of a sum's quads fit in workgroup memory together.
#define LINE_QUADS (IS_NARROW ? 1u : SUM_QUADS < 4u ? SUM_QUADS : 4u)

typedef struct {
    uint4 quads[LINE_QUADS][THREADS];
} Line;

#include "bitmap/resize/narrow.h"

// The weighted sum of the `column`s of the threads in `span`. Every thread must call this together.
//
// A span has at most 64 columns, and reading them all costs less than the barriers of a scan.
INLINE Sum sum_span(Pass pass, LOCAL Line *line, uint thread, Sum column, Span span, bool is_wanted) {
    if (IS_NARROW) {
        return sum_narrow_span(pass, line->quads[0], thread, column, span, is_wanted);
    }
    Sum sum = no_sum();
    uint last = span.first + span.count - 1u, last_weight = span.count > 1u ? span.last_weight : 0u;
    UNROLL for (uint done = 0; done < SUM_QUADS; done += LINE_QUADS) {
#define EACH_OF_THESE(i) UNROLL for (uint i = 0; i < LINE_QUADS; i++) if (done + i < SUM_QUADS)
        if (done > 0u) {
            sync_group();
        }
        EACH_OF_THESE(i) {
            line->quads[i][thread] = QUAD_OF(column, done + i);
        }
        sync_group();
        if (is_wanted) {
            for (uint at = span.first + 1u; at < last; at++) {
                EACH_OF_THESE(i) {
                    QUAD_OF(sum, done + i) += line->quads[i][at];
                }
            }
            EACH_OF_THESE(i) {
                QUAD_OF(sum, done + i) = QUAD_OF(sum, done + i) * pass.params.full_weight.x +
                                         line->quads[i][span.first] * span.first_weight + line->quads[i][last] * last_weight;
            }
        }
    }
    return sum;
}
