// A thread for each texel: one step of a filter, from planes to a plane.

#include "device/srgb.h"
#include "raster/common/mix.h"
#include "raster/filter/step.h"

INLINE float transfer(const GLOBAL float *tables, float value, float4 curve) {
    if ((uint)curve.x == GAMMA) {
        return curve.y * (curve.z == 1.0f ? value : pow(fmax(value, 1e-9f), curve.z)) + curve.w;
    }
    const GLOBAL float *table = &tables[(uint)curve.y];
    float last = curve.z - 1.0f;
    if ((uint)curve.x == DISCRETE) {
        return table[(uint)fmin(value * curve.z, last)];
    }
    float before = fmin(floor(value * last), last);
    return mix(table[(uint)before], table[(uint)fmin(before + 1.0f, last)], value * last - before);
}

INLINE float convert(float value, bool to_linear) {
    return to_linear ? srgb_to_linear(value) : linear_to_srgb(value);
}

// The steps that change each straight colour by itself.
INLINE float4 recolor(FilterStep params, const GLOBAL float *tables, float4 color) {
    if (params.op == CONVERT) {
        return make_float4(convert(color.x, params.mode), convert(color.y, params.mode), convert(color.z, params.mode), color.w);
    }
    if (params.op == MATRIX) {
        return params.terms + make_float4(dot(color, params.values[0]), dot(color, params.values[1]),
                                          dot(color, params.values[2]), dot(color, params.values[3]));
    }
    return make_float4(transfer(tables, color.x, params.values[0]), transfer(tables, color.y, params.values[1]),
                       transfer(tables, color.z, params.values[2]), transfer(tables, color.w, params.values[3]));
}

INLINE float4 gaussian(FilterStep params, const GLOBAL uint2 *planes, int2 at) {
    float deviation = params.terms.x, falloff = -0.5f / (deviation * deviation), weights = 0.0f;
    int radius = (int)ceil(3.0f * deviation);
    float4 sum = float4_of(0.0f);
    for (int along = -radius; along <= radius; along++) {
        float weight = exp(falloff * (float)(along * along));
        sum += weight * from_shorts(load_texel(params, planes, params.inputs.x, at + blur_axis(params) * along));
        weights += weight;
    }
    return sum / weights;
}

// The sum of a line's texels up to and with the one `steps` from `at`.
INLINE uint4 sum_through(FilterStep params, const GLOBAL uint4 *sums, int2 at, int steps) {
    int2 end = min(at + blur_axis(params) * steps, params.size - 1);
    return end.x < 0 || end.y < 0 ? make_uint4(0u, 0u, 0u, 0u) : sums[texel_index(params, 0u, end)];
}

INLINE float4 box(FilterStep params, const GLOBAL uint4 *sums, int2 at) {
    int behind = (int)params.terms.x, ahead = (int)params.terms.y;
    uint4 sum = sum_through(params, sums, at, ahead) - sum_through(params, sums, at, -behind - 1);
    return convert_float4(sum) * (1.0f / (65535.0f * (float)(behind + ahead + 1)));
}

// The steps that read one texel of each input.
INLINE float4 combine(FilterStep params, const GLOBAL uint2 *planes, const GLOBAL float *tables, int2 at) {
    float4 k = params.terms;
    int2 shift = params.op == OFFSET ? convert_int2_sat(clamp(make_float2(k.x, k.y), -1e9f, 1e9f)) : make_int2(0, 0);
    float4 first = from_shorts(load_texel(params, planes, params.inputs.x, at - shift));
    if (params.op == OFFSET) {
        return first;
    }
    if (params.op == CONVERT || params.op == MATRIX || params.op == TRANSFER) {
        return premultiply(clamp(recolor(params, tables, unpremultiply(first)), 0.0f, 1.0f));
    }
    float4 second = from_shorts(load_texel(params, planes, params.inputs.y, at));
    return params.op == BLEND ? composite(first, second, params.mode) : k.x * first * second + k.y * first + k.z * second + k.w;
}

KERNEL(THREADS)(FilterStep params, GLOBAL uint2 *planes, const GLOBAL uint4 *restrict sums,
                const GLOBAL float *restrict tables, const GLOBAL float4 *restrict source) {
    uint width = params.size.x;
    for (uint index = global_index(); index < width * params.size.y; index += group_count() * THREADS) {
        int2 at = make_int2(index % width, index / width);
        float4 color = float4_of(0.0f);
        if (at.x >= params.crop.x && at.y >= params.crop.y && at.x < params.crop.z && at.y < params.crop.w) {
            switch (params.op) {
                case LOAD: color = source[index]; break;
                case FLOOD: color = params.terms; break;
                case GAUSSIAN: color = gaussian(params, planes, at); break;
                case BOX: color = box(params, sums, at); break;
                default: color = combine(params, planes, tables, at);
            }
        }
        planes[texel_index(params, params.output, at)] = join_shorts(convert_uint4(within_gamut(color) * 65535.0f + 0.5f));
    }
}
