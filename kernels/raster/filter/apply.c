// A thread for a few texels: one step of each filter in a batch, from planes to a plane or, for
// its last step, to its result.

#include "device/srgb.h"
#include "raster/filter/texel.h"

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

INLINE float4 gaussian(FilterJob job, FilterStep current, const GLOBAL uint2 *planes, int2 at) {
    float deviation = current.terms.x, falloff = -0.5f / (deviation * deviation), weights = 0.0f;
    int radius = (int)ceil(3.0f * deviation);
    float4 sum = float4_of(0.0f);
    for (int along = -radius; along <= radius; along++) {
        float weight = exp(falloff * (float)(along * along));
        sum += weight * load_color(job, planes, current.operands[0], at + blur_axis(current.mode) * along);
        weights += weight;
    }
    return sum / weights;
}

// The box is cropped first, so that the loop tests nothing.
INLINE uint4 narrow_box_sum(FilterJob job, FilterStep current, const GLOBAL uint2 *planes, int2 at) {
    Operand operand = current.operands[0];
    int2 axis = blur_axis(current.mode);
    int2 first = max(at - axis * (int)current.terms.x, make_int2(operand.crop.x, operand.crop.y));
    int2 extent = max(min(at + axis * (int)current.terms.y + 1, make_int2(operand.crop.z, operand.crop.w)) - first, 0);
    uint index = operand_index(job, operand, first), stride = texel_index(job, axis);
    uint4 sum = make_uint4(0u, 0u, 0u, 0u);
    for (int left = extent.x * extent.y; left > 0; left--, index += stride) {
        sum += split_shorts(planes[index]);
    }
    return sum;
}

// The sum of a line's texels up to and with the one at `end`.
INLINE uint4 sum_through(FilterJob job, const GLOBAL uint4 *sums, int2 end) {
    return end.x < 0 || end.y < 0 ? make_uint4(0u, 0u, 0u, 0u) : sums[job.first_sum + texel_index(job, min(end, job.size - 1))];
}

INLINE uint4 wide_box_sum(FilterJob job, FilterStep current, const GLOBAL uint4 *sums, int2 at) {
    int2 axis = blur_axis(current.mode);
    return sum_through(job, sums, at + axis * (int)current.terms.y) - sum_through(job, sums, at - axis * ((int)current.terms.x + 1));
}

INLINE float4 box_mean(FilterStep current, uint4 sum) {
    return convert_float4(sum) * (1.0f / (65535.0f * (float)((int)current.terms.x + (int)current.terms.y + 1)));
}

// The operations that read one texel of each operand.
INLINE float4 combine(FilterStep current, const GLOBAL float *tables, float4 first, float4 second) {
    float4 k = current.terms, color = unpremultiply(first);
    switch (current.op) {
        case COPY: return first;
        case LEAST: return fmin(first, second);
        case GREATEST: return fmax(first, second);
        case CONVERT:
            return from_straight(make_float4(convert(color.x, current.mode), convert(color.y, current.mode),
                                             convert(color.z, current.mode), color.w));
        case MATRIX:
            return from_straight(k + make_float4(dot(color, table_row(current, tables, 0u)), dot(color, table_row(current, tables, 1u)),
                                                 dot(color, table_row(current, tables, 2u)), dot(color, table_row(current, tables, 3u))));
        case TRANSFER:
            return from_straight(make_float4(transfer(tables, color.x, table_row(current, tables, 0u)),
                                             transfer(tables, color.y, table_row(current, tables, 1u)),
                                             transfer(tables, color.z, table_row(current, tables, 2u)),
                                             transfer(tables, color.w, table_row(current, tables, 3u))));
        case BLEND: return composite(first, second, current.mode);
        case ARITHMETIC: return k.x * first * second + k.y * first + k.z * second + k.w;
        default: return MAGENTA;
    }
}

KERNEL(THREADS)(Params params, const GLOBAL FilterJob *restrict jobs, const GLOBAL FilterStep *restrict steps,
                GLOBAL uint2 *planes, const GLOBAL uint4 *restrict sums, const GLOBAL float *restrict tables,
                GLOBAL uint *restrict texels, const GLOBAL float4 *restrict source, uint2 source_size) {
    FilterJob job = own_job(params, jobs);
    FilterStep current = steps[job.first_step + params.step_index];
    uint count = current.op < EXTEND ? job.size.x * job.size.y : 0u;
    for (uint index = first_index(job); index < count; index += job.groups * THREADS) {
        int2 at = position_of(job, index);
        float4 color = float4_of(0.0f);
        if (contains(current.crop, at)) {
            switch (current.op) {
                case LOAD: color = source[(job.origin.y + current.mode + at.y) * source_size.x + job.origin.x + at.x]; break;
                case GAUSSIAN: color = gaussian(job, current, planes, at); break;
                case NARROW_BOX: color = box_mean(current, narrow_box_sum(job, current, planes, at)); break;
                case WIDE_BOX: color = box_mean(current, wide_box_sum(job, current, sums, at)); break;
                default:
                    color = combine(current, &tables[job.first_table], load_color(job, planes, current.operands[0], at),
                                    load_color(job, planes, current.operands[1], at));
            }
        }
        store_color(job, current.output, planes, texels, index, color);
    }
}
