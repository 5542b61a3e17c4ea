// What the host hands over. `src/raster/records.rs` explains each field.

// For records that move sixteen bytes at a time.
#define ALIGNED __attribute__((aligned(16)))

#define NONE 0xffffffffu

#define PIXEL_BITS 11
#define PIXEL (1 << PIXEL_BITS)
#define TILE 16
#define SPAN_BITS 15
#define SPAN (1 << SPAN_BITS)
#define FULL 65536
#define TOLERANCE 0.1f

typedef struct {
    float4 view, inverse_view, background;
    int2 shift;
    uint2 size, tiles;
    uint items, segments, heads, series;
    uint window_bits, bucket_bits, straight_alpha, item_team, segment_team, common_style;
} Params;

#define EVEN_ODD 0x1u
#define ALIASED 0x2u
#define INVERTED 0x4u
#define BRUSH 0x8u
#define OCCLUDES 0x10u
#define PUSH 0x20u
#define POP 0x40u
#define CLIP 0x80u
#define MASK 0x100u
#define JOIN_SHIFT 10u
#define START_CAP_SHIFT 12u
#define END_CAP_SHIFT 14u
#define DEPTH_SHIFT 16u

#define SOURCE_OVER 0x300u
#define ALPHA_MASK 0u
#define LINEAR_LUMINANCE_MASK 2u

#define BEVEL 0u
#define ROUND 1u
#define MITER 2u
#define SQUARE 3u

// These kernels draw no series, so an item's number is also that of its draw.
typedef struct {
    float4 color, bounds, pen;
    uint style, link;
    float miter_limit;
    uint mode;
} Draw;

#define CUBIC 0x1u
#define STROKED 0x2u
#define REVERSED 0x4u
#define CAPPED 0x8u

typedef struct ALIGNED {
    uint point, next, item, flags;
} Segment;

#define RADIAL 1u
#define SWEEP 2u
#define IMAGE 3u
#define REPEAT 1u
#define REFLECT 2u
#define NEAREST 0u
#define CUBIC_SAMPLING 2u
#define STRAIGHT_STOPS 1u

typedef struct {
    float4 matrix, shape;
    float2 offset;
    uint kind, extend, first, stops, mode, padding;
} Brush;

typedef struct {
    float red, green, blue, alpha, offset;
} Stop;
