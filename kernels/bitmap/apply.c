// A chain of operations, in place. Each thread reads a few pixels, takes them through the whole
// chain in registers and writes them back.

#include "bitmap/format.h"
#include "device/srgb.h"

#ifndef RUNS
// A run is the fewest 16-byte quads that hold whole pixels. Each thread takes this many.
#define RUNS 1u
// A bit for each code in the chain. The others are not compiled.
#define USED_CODES 0xffu
#define INSTRUCTIONS 1u
#endif

#define THREADS 256u
#define RUN_QUADS (CHANNELS == 3u ? 3u : 1u)
#define QUADS (RUNS * RUN_QUADS)
#define PIXELS (QUADS * 128u / PIXEL_BITS)

enum { AFFINE, POWER, MONOCHROME, THRESHOLD, MATTE_INVERT, MATTE_COLOR_DIFF, TO_LINEAR, TO_SRGB };

typedef struct {
    uint runs;
} Params;

typedef struct {
    float4 operands;
    uint code;
} Instruction;

// C's `pow` at a fraction of its cost. `exponent` comes with whether it is whole, and whether it is odd.
INLINE float power(float base, float4 exponent) {
    float size = fabs(base);
    uint sign = as_uint(base) & SIGN;
    bool has_no_root = sign != 0u && exponent.y == 0.0f && size != 0.0f && size != INFINITY;
    uint bits = as_uint(exp2(exponent.x * quick_log2(size))) | (exponent.z != 0.0f ? sign : 0u);
    return as_float(has_no_root ? INFINITY_BITS | 1u << 22 : bits);
}

// Unlike `fmax`, it gives `a` itself when the two are equal or `b` is NaN.
INLINE float larger(float a, float b) {
    return a < b || isnan(a) ? b : a;
}

INLINE bool is(uint code, Instruction instruction) {
    return USED_CODES == 1u << code || ((USED_CODES >> code & 1u) && instruction.code == code);
}

INLINE float4 transfer(float4 pixel, bool is_premultiplied, bool to_linear) {
    float4 scale = color_scale(pixel.w, is_premultiplied);
    float4 color = is_premultiplied ? pixel / scale : pixel;
    color = (to_linear ? EACH_COLOR(srgb_to_linear, color) : EACH_COLOR(linear_to_srgb, color)) * scale;
    return make_float4(color.x, color.y, color.z, pixel.w);
}

INLINE float4 execute(Instruction instruction, float4 pixel) {
    float4 with = instruction.operands;
    float red = pixel.x, green = pixel.y, blue = pixel.z, alpha = pixel.w;
    if (is(AFFINE, instruction)) {
        return make_float4(fma(red, with.x, with.y), fma(green, with.x, with.y), fma(blue, with.x, with.y), alpha);
    } else if (is(POWER, instruction)) {
        return make_float4(power(red, with), power(green, with), power(blue, with), alpha);
    } else if (is(MONOCHROME, instruction)) {
        float gray = fma(blue, with.z, fma(green, with.y, red * with.x));
        return make_float4(gray, gray, gray, alpha);
    } else if (is(THRESHOLD, instruction)) {
        return make_float4(larger(red, with.x), larger(green, with.y), larger(blue, with.z), larger(alpha, with.w));
    } else if (is(MATTE_INVERT, instruction)) {
        return make_float4(red, green, blue, 1.0f - alpha);
    } else if (is(MATTE_COLOR_DIFF, instruction)) {
        float matte = blue > with.x ? 1.0f - blue + larger(red, green) : 1.0f;
        return make_float4(red, green, green < blue || isnan(blue) ? green : blue, matte);
    } else if (is(TO_LINEAR, instruction)) {
        return transfer(pixel, with.x != 0.0f, true);
    } else if (is(TO_SRGB, instruction)) {
        return transfer(pixel, with.x != 0.0f, false);
    }
    return pixel;
}

KERNEL(THREADS)(Params params, GLOBAL uint4 *restrict quads, const GLOBAL Instruction *restrict program) {
    uint first_run = group_index() * THREADS * RUNS + thread_index();
    uint words[4u * QUADS];
    UNROLL for (uint i = 0; i < QUADS; i++) {
        uint run = first_run + i / RUN_QUADS * THREADS;
        uint4 quad = run < params.runs ? quads[run * RUN_QUADS + i % RUN_QUADS] : make_uint4(0u, 0u, 0u, 0u);
        words[4u * i] = quad.x, words[4u * i + 1u] = quad.y, words[4u * i + 2u] = quad.z, words[4u * i + 3u] = quad.w;
    }
    float4 pixels[PIXELS];
    UNROLL for (uint i = 0; i < PIXELS; i++) {
        pixels[i] = to_values(unpack_pixel(words, i * PIXEL_BITS));
    }
    for (uint step = 0; step < INSTRUCTIONS; step++) {
        Instruction instruction = program[step];
        UNROLL for (uint i = 0; i < PIXELS; i++) {
            pixels[i] = execute(instruction, pixels[i]);
        }
    }
    uint results[4u * QUADS] = {0u};
    UNROLL for (uint i = 0; i < PIXELS; i++) {
        pack_pixel(results, i * PIXEL_BITS, to_samples(pixels[i]));
    }
    UNROLL for (uint i = 0; i < QUADS; i++) {
        uint run = first_run + i / RUN_QUADS * THREADS;
        if (run < params.runs) {
            quads[run * RUN_QUADS + i % RUN_QUADS] =
                make_uint4(results[4u * i], results[4u * i + 1u], results[4u * i + 2u], results[4u * i + 3u]);
        }
    }
}
