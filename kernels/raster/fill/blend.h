// Blending one thread's pixels, which are premultiplied. Coverage is a share of FULL.

#include "device/srgb.h"
#include "raster/fill/blur.h"
#include "raster/fill/gradient.h"
#include "raster/fill/picture.h"

// The layers that a thread keeps in its own memory.
#ifndef OWN_LAYERS
#define OWN_LAYERS 4u
#endif

// A command together with its item.
typedef struct {
    // Divided by FULL, which is exact, to save a multiplication for each pixel.
    float4 color;
    uint style;
    // The brush, or the mode of a pop.
    uint link;
    uint first_piece;
    int winding;
} Job;

typedef struct {
    float4 pixels[PIXELS];
} Layer;

// The layers that are open in a tile.
typedef struct {
    // What belongs at another depth is hidden in this tile.
    uint depth;
    // How many of them have set pixels aside.
    uint saved;
    Layer *own;
    // This thread's first deep layer. Those of all other threads come before its next.
    GLOBAL Layer *deep;
} Stack;

typedef struct {
    const GLOBAL Brush *brushes;
    const GLOBAL uint *texels;
} Paints;

INLINE float4 over(float4 source, float coverage, float4 backdrop) {
    return fma(source, float4_of(coverage), backdrop * fma(-source.w, coverage, 1.0f));
}

INLINE GLOBAL Layer *deep_layer(const Stack *stack, uint level) {
    return &stack->deep[(level - OWN_LAYERS) * group_count() * THREADS];
}

// A clip goes on drawing over what is there, so that blend modes within it see through it.
INLINE void push_layer(Stack *stack, Layer *canvas, uint style) {
    if (stack->saved < OWN_LAYERS) {
        stack->own[stack->saved] = *canvas;
    } else {
        *deep_layer(stack, stack->saved) = *canvas;
    }
    stack->saved++;
    UNROLL for (uint i = 0u; i < PIXELS; i++) {
        canvas->pixels[i] = style & CLIP ? canvas->pixels[i] : float4_of(0.0f);
    }
}

INLINE float mask_value(float4 color, uint kind) {
    if (!HAS_MODES || kind == ALPHA_MASK) {
        return color.w;
    }
    float4 straight = unpremultiply(color);
    if (kind == LINEAR_LUMINANCE_MASK) {
        straight = make_float4(srgb_to_linear(straight.x), srgb_to_linear(straight.y), srgb_to_linear(straight.z), 0.0f);
    }
    return color.w * dot(straight, make_float4(0.2125f, 0.7154f, 0.0721f, 0.0f));
}

INLINE float4 merge(Job job, float4 layer, float coverage, float4 backdrop) {
    if (job.style & CLIP) {
        return layer * (coverage / FULL) + backdrop * (1.0f - coverage / FULL);
    }
    if (job.style & MASK) {
        return backdrop * mask_value(layer, job.link);
    }
    float opacity = job.color.w * FULL;
    return HAS_MODES && job.link != SOURCE_OVER ? composite(layer * opacity, backdrop, job.link) : over(layer, opacity, backdrop);
}

// Moves the pixels along and puts a new one last. Long code can so be a loop, where an index would
// force the pixels out of their registers.
INLINE void rotate_in(Layer *canvas, float4 pixel) {
    UNROLL for (uint i = 1u; i < PIXELS; i++) {
        canvas->pixels[i - 1u] = canvas->pixels[i];
    }
    canvas->pixels[PIXELS - 1u] = pixel;
}

INLINE float component(float4 vector, uint i) {
    return i == 0u ? vector.x : i == 1u ? vector.y : i == 2u ? vector.z : vector.w;
}

INLINE void pop_layer(Stack *stack, Layer *canvas, Job job, float4 coverage) {
    uint level = --stack->saved;
    for (uint i = 0u; i < PIXELS; i++) {
        float4 backdrop = level < OWN_LAYERS ? stack->own[level].pixels[i] : deep_layer(stack, level)->pixels[i];
        rotate_in(canvas, merge(job, canvas->pixels[0], component(coverage, i), backdrop));
    }
}

// The premultiplied colour at a point given in pixels.
INLINE float4 brush_color(const GLOBAL uint *texels, Brush brush, float2 pixel) {
    float2 point = transform(brush.matrix, pixel) + brush.offset;
    if (HAS_PICTURES && brush.kind >= IMAGE) {
        return picture_color(texels, brush, point);
    }
    if (HAS_BLURS && brush.kind == BLURRED_BOX) {
        return float4_of(blurred_box(brush.shape, point));
    }
    return HAS_GRADIENTS ? gradient_color(texels, brush, point) : float4_of(0.0f);
}

// `first` is the thread's first pixel, in the frame.
INLINE void blend_brush(Paints paints, Layer *canvas, Job job, float4 coverage, uint2 first) {
    Brush brush = paints.brushes[job.link];
    for (uint i = 0u; i < PIXELS; i++) {
        float share = component(coverage, i);
        float2 centre = convert_float2(first) + make_float2(i + 0.5f, 0.5f);
        float4 color = share != 0.0f ? brush_color(paints.texels, brush, centre) : float4_of(0.0f);
        rotate_in(canvas, over(job.color * color, share, canvas->pixels[0]));
    }
}

// Applies one command. `has_pieces` is false if it covers the whole tile.
INLINE void blend(Paints paints, Stack *stack, Layer *canvas, Job job, bool has_pieces, float4 coverage, uint2 first) {
    if (HAS_LAYERS && job.style >> DEPTH_SHIFT != stack->depth) {
        return;
    }
    // A clip that holds the whole tile changes nothing in it.
    bool is_needed = !(job.style & CLIP) || has_pieces;
    if (HAS_LAYERS && job.style & PUSH) {
        stack->depth++;
        if (is_needed) {
            push_layer(stack, canvas, job.style);
        }
    } else if (HAS_LAYERS && job.style & POP) {
        stack->depth--;
        if (is_needed) {
            pop_layer(stack, canvas, job, coverage);
        }
    } else if ((HAS_GRADIENTS || HAS_PICTURES || HAS_BLURS) && job.style & BRUSH) {
        blend_brush(paints, canvas, job, coverage, first);
    } else {
        UNROLL for (uint i = 0u; i < PIXELS; i++) {
            canvas->pixels[i] = over(job.color, component(coverage, i), canvas->pixels[i]);
        }
    }
}
