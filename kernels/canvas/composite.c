// Lays a list of items over a caller's image. A workgroup finds those that touch its block of pixels,
// and each thread paints its own pixel with them. `src/canvas/composite.rs` explains the items.

#include "tensor/element.h"

#define THREADS 256u
#define BLOCK_WIDTH 32u
#define BLOCK_HEIGHT 8u

enum { OVERLAY, OUTLINE, LABEL };

typedef struct {
    float4 color;
    uint2 place, source, size;
    uint kind;
    float ink;
} Item;

// `shaders/canvas/composite.wgsl` explains the fields.
typedef struct {
    uint4 strides;
    uint2 origin, size;
    float2 canvas_size;
    uint output_first, channels, items, input_width;
    float white, line_width;
} CompositeParams;

// Left, top, right and bottom. They are zero if it is not drawn.
INLINE float4 bounds_of(Item item, const GLOBAL float4 *corners, float2 canvas) {
    float2 size = convert_float2(item.size), at = convert_float2(item.place);
    if (item.kind != OVERLAY) {
        float4 given = corners[item.place.x];
        float4 box = make_float4(fmin(given.x, given.z), fmin(given.y, given.w), fmax(given.x, given.z), fmax(given.y, given.w));
        bool is_finite = isfinite(given.x) && isfinite(given.y) && isfinite(given.z) && isfinite(given.w);
        if (!is_finite || box.z <= 0.0f || box.w <= 0.0f || box.x >= canvas.x || box.y >= canvas.y) {
            return make_float4(0.0f, 0.0f, 0.0f, 0.0f);
        }
        if (item.kind == OUTLINE) {
            return box;
        }
        float top = rint(box.y);
        at = fmax(make_float2(fmin(rint(box.x), canvas.x - size.x), top >= size.y ? top - size.y : top), 0.0f);
    }
    return make_float4(at.x, at.y, at.x + size.x, at.y + size.y);
}

INLINE float coverage(float4 bounds, float inset, float2 pixel) {
    float2 low = make_float2(bounds.x, bounds.y) + inset, high = make_float2(bounds.z, bounds.w) - inset;
    float2 sides = fmax(fmin(high, pixel + 1.0f) - fmax(low, pixel), 0.0f);
    return sides.x * sides.y;
}

INLINE float4 over(float4 top, float4 bottom) {
    return top + bottom * (1.0f - top.w);
}

INLINE float4 paint_of(Item item, float4 bounds, float2 pixel, CompositeParams params, const GLOBAL InputQuad *texels) {
    float outer = coverage(bounds, 0.0f, pixel);
    if (item.kind == OUTLINE || outer == 0.0f) {
        return item.color * (outer - coverage(bounds, params.line_width, pixel));
    }
    uint2 at = item.source + convert_uint2(pixel - make_float2(bounds.x, bounds.y));
    InputQuad bits = texels[at.y * params.input_width + at.x];
    float4 texel = make_float4(to_real(bits.x, INPUT), to_real(bits.y, INPUT), to_real(bits.z, INPUT), to_real(bits.w, INPUT));
    return over(texel / (INPUT == U8 ? 255.0f : 1.0f) * make_float4(item.ink, item.ink, item.ink, 1.0f), item.color);
}

// What is hidden may be NaN.
INLINE float beneath(Output bits, float alpha) {
    return alpha < 1.0f ? (float)to_real(bits, OUTPUT) : 0.0f;
}

INLINE void blend(float4 paint, CompositeParams params, GLOBAL Output *output, uint first) {
    float kept = 1.0f - paint.w, total = 1.0f;
    if (params.channels % 2u == 0u) {
        uint index = first + (params.channels - 1u) * params.strides.z;
        kept *= clamp(beneath(output[index], paint.w) / params.white, 0.0f, 1.0f);
        total = paint.w + kept;
        output[index] = (Output)from_real(total * params.white, OUTPUT);
    }
    bool is_grey = params.channels < 3u;
    float colors[3] = {is_grey ? 0.30f * paint.x + 0.59f * paint.y + 0.11f * paint.z : paint.x, paint.y, paint.z};
    UNROLL for (uint channel = 0u; channel < 3u; channel++) {
        if (channel == 0u || !is_grey) {
            uint index = first + channel * params.strides.z;
            float value = (colors[channel] * params.white + beneath(output[index], paint.w) * kept) / total;
            output[index] = (Output)from_real(value, OUTPUT);
        }
    }
}

KERNEL(THREADS)(CompositeParams params, const GLOBAL InputQuad *restrict input, GLOBAL Output *restrict output,
                const GLOBAL Item *items, const GLOBAL float4 *corners) {
    // For the items that the threads looked at last: their bounds, and a bit for each that touches the block.
    SHARED float4 all_bounds[THREADS];
    SHARED uint touching[THREADS / 32u];
    uint thread = thread_index(), blocks_across = (params.size.x + BLOCK_WIDTH - 1u) / BLOCK_WIDTH;
    uint2 block = make_uint2(group_index() % blocks_across * BLOCK_WIDTH, group_index() / blocks_across * BLOCK_HEIGHT);
    uint2 at = block + make_uint2(thread % BLOCK_WIDTH, thread / BLOCK_WIDTH);
    float2 low = convert_float2(params.origin + block), high = low + make_float2(BLOCK_WIDTH, BLOCK_HEIGHT);

    float4 paint = make_float4(0.0f, 0.0f, 0.0f, 0.0f);
    for (uint first = 0u; first < params.items; first += THREADS) {
        if (thread < THREADS / 32u) {
            touching[thread] = 0u;
        }
        sync_group();
        if (first + thread < params.items) {
            Item item = items[first + thread];
            float4 bounds = bounds_of(item, corners, params.canvas_size);
            float line = params.line_width;
            bool is_in_hole = bounds.x + line <= low.x && bounds.y + line <= low.y && bounds.z - line >= high.x && bounds.w - line >= high.y;
            bool meets = bounds.x < high.x && bounds.y < high.y && bounds.z > low.x && bounds.w > low.y;
            if (meets && !(item.kind == OUTLINE && is_in_hole)) {
                all_bounds[thread] = bounds;
                atomic_or(&touching[thread / 32u], 1u << thread % 32u);
            }
        }
        sync_group();
        for (uint word = 0u; word < THREADS / 32u; word++) {
            for (uint bits = touching[word]; bits != 0u; bits &= bits - 1u) {
                uint own = 32u * word + popcount(~bits & (bits - 1u));
                paint = over(paint_of(items[first + own], all_bounds[own], convert_float2(params.origin + at), params, input), paint);
            }
        }
        sync_group();
    }
    if (paint.w > 0.0f && at.x < params.size.x && at.y < params.size.y) {
        blend(paint, params, output, params.output_first + at.x * params.strides.x + at.y * params.strides.y);
    }
}
