// The same as `apply`, for the rarer steps. In a kernel of their own they cost a shadow neither
// registers nor the time to compile them.

#include "raster/filter/lighting.h"
#include "raster/filter/noise.h"

#define REPEAT 1u
#define REFLECT 2u
#define TEXEL_PARTS 256

INLINE int extended(int texel, int start, int end, uint mode) {
    int at = texel * TEXEL_PARTS + TEXEL_PARTS / 2 - start, size = end - start, within = (at % (2 * size) + 2 * size) % (2 * size);
    within = mode == REPEAT ? within % size : mode == REFLECT ? min(within, 2 * size - 1 - within) : clamp(at, 0, size - 1);
    return (start + within) / TEXEL_PARTS;
}

INLINE float4 convolved(FilterJob job, FilterStep current, const GLOBAL uint2 *planes, const GLOBAL float *table, int2 at) {
    int4 kernel_box = convert_int4(current.terms);
    bool keeps_alpha = table[1] != 0.0f;
    float4 sum = float4_of(table[0]);
    for (int row = 0, tap = 2; row < kernel_box.y; row++) {
        for (int column = 0; column < kernel_box.x; column++, tap++) {
            float4 color = load_color(job, planes, current.operands[0], at + make_int2(column - kernel_box.z, row - kernel_box.w));
            sum += table[tap] * (keeps_alpha ? unpremultiply(color) : color);
        }
    }
    return keeps_alpha ? from_straight(with_alpha(sum, load_color(job, planes, current.operands[0], at).w)) : sum;
}

INLINE float channel_of(float4 color, float channel) {
    return channel == 0.0f ? color.x : channel == 1.0f ? color.y : channel == 2.0f ? color.z : color.w;
}

INLINE float4 displaced(FilterJob job, FilterStep current, const GLOBAL uint2 *planes, int2 at) {
    float4 map = unpremultiply(load_color(job, planes, current.operands[1], at)), terms = current.terms;
    float2 by = make_float2(terms.x * (channel_of(map, terms.z) - 0.5f), terms.y * (channel_of(map, terms.w) - 0.5f));
    float2 part = by - floor(by);
    int2 corner = at + convert_int2(floor(by));
    Operand input = current.operands[0];
    float4 above = mix(load_color(job, planes, input, corner), load_color(job, planes, input, corner + make_int2(1, 0)), part.x);
    float4 below = mix(load_color(job, planes, input, corner + make_int2(0, 1)), load_color(job, planes, input, corner + 1), part.x);
    return mix(above, below, part.y);
}

INLINE float4 gathered(FilterJob job, FilterStep current, const GLOBAL uint2 *planes, const GLOBAL float *tables, int2 at) {
    int4 tile = convert_int4(current.terms * (float)TEXEL_PARTS);
    switch (current.op) {
        case EXTEND:
            at = make_int2(extended(at.x, tile.x, tile.z, current.mode), extended(at.y, tile.y, tile.w, current.mode));
            return load_color(job, planes, current.operands[0], at);
        case CONVOLVE: return convolved(job, current, planes, &tables[current.mode], at);
        case DISPLACE: return displaced(job, current, planes, at);
        case NOISE: return perlin_noise(current, tables, at);
        case LIGHTING: return lit_surface(job, current, planes, tables, at);
        default: return MAGENTA;
    }
}

KERNEL(THREADS)(Params params, const GLOBAL FilterJob *restrict jobs, const GLOBAL FilterStep *restrict steps,
                GLOBAL uint2 *planes, const GLOBAL float *restrict tables, GLOBAL uint *restrict texels) {
    FilterJob job = own_job(params, jobs);
    FilterStep current = steps[job.first_step + params.step_index];
    uint count = current.op >= EXTEND ? job.size.x * job.size.y : 0u;
    for (uint index = first_index(job); index < count; index += job.groups * THREADS) {
        int2 at = position_of(job, index);
        float4 color = contains(current.crop, at) ? gathered(job, current, planes, &tables[job.first_table], at) : float4_of(0.0f);
        store_color(job, current.output, planes, texels, index, color);
    }
}
