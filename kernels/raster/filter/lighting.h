// Phong lighting of a height field. `LightTable` in `src/raster/filter/step.rs` is its table.
// Vectors of three are float4 with a zero.

#include "raster/filter/texel.h"

INLINE float4 unit_vector(float4 vector) {
    return vector * rsqrt(fmax(dot(vector, vector), 1e-20f));
}

INLINE float cosine_power(float cosine, float exponent) {
    return cosine > 0.0f ? fmin(pow(cosine, exponent), 1e9f) : 0.0f;
}

INLINE float4 alphas_in_row(FilterJob job, const GLOBAL uint2 *planes, Operand input, int left, int2 at, int right) {
    return make_float4(load_color(job, planes, input, make_int2(left, at.y)).w, load_color(job, planes, input, at).w,
                       load_color(job, planes, input, make_int2(right, at.y)).w, 0.0f);
}

// Sobel's gradient of alpha. At the bounds the rows and columns beyond are left out.
INLINE float2 alpha_slopes(FilterJob job, FilterStep current, const GLOBAL uint2 *planes, int2 at) {
    int4 bounds = convert_int4(current.terms);
    int2 before = max(at - 1, make_int2(bounds.x, bounds.y)), after = min(at + 1, make_int2(bounds.z, bounds.w) - 1);
    float4 above = alphas_in_row(job, planes, current.operands[0], before.x, make_int2(at.x, before.y), after.x);
    float4 level = alphas_in_row(job, planes, current.operands[0], before.x, at, after.x);
    float4 below = alphas_in_row(job, planes, current.operands[0], before.x, make_int2(at.x, after.y), after.x);
    float4 across = (float)(at.y - before.y) * above + 2.0f * level + (float)(after.y - at.y) * below;
    float down = dot(make_float4(at.x - before.x, 2.0f, after.x - at.x, 0.0f), below - above);
    float2 runs = convert_float2(after - before);
    return 2.0f * make_float2(across.z - across.x, down) / (make_float2(2.0f + runs.y, 2.0f + runs.x) * fmax(runs, 1.0f));
}

INLINE float4 lit_surface(FilterJob job, FilterStep current, const GLOBAL uint2 *planes, const GLOBAL float *tables, int2 at) {
    float4 position = table_row(current, tables, 0u), spot = table_row(current, tables, 1u);
    float4 color = table_row(current, tables, 2u), surface = table_row(current, tables, 3u);
    bool is_specular = surface.z != 0.0f;
    float2 slopes = surface.x * alpha_slopes(job, current, planes, at);
    float4 normal = unit_vector(make_float4(-slopes.x, -slopes.y, 1.0f, 0.0f));
    float4 here = make_float4((float)at.x - current.terms.x, (float)at.y - current.terms.y,
                              surface.x * load_color(job, planes, current.operands[0], at).w, 1.0f);
    float4 to_light = position - position.w * here, light = unit_vector(to_light);

    float4 halfway = unit_vector(light + make_float4(0.0f, 0.0f, 1.0f, 0.0f));
    float share = is_specular ? cosine_power(dot(normal, halfway), surface.y) : dot(normal, light);
    if (color.w >= 0.0f) {
        // The cone's edge fades over a texel.
        float cosine = -dot(light, spot);
        float inside = (cosine - color.w) * sqrt(dot(to_light, to_light)) * rsqrt(fmax(1.0f - color.w * color.w, 1e-6f));
        share *= cosine_power(cosine, spot.w) * clamp(inside, 0.0f, 1.0f);
    }
    float4 reflected = clamp(color * share, 0.0f, 1.0f);
    return with_alpha(reflected, is_specular ? fmax(fmax(reflected.x, reflected.y), reflected.z) : 1.0f);
}
