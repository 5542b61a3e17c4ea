// What the host hands over. `src/raster/records.rs` explains each field.

// For records that move sixteen bytes at a time.
#define ALIGNED __attribute__((aligned(16)))

#define NONE 0xffffffffu

#define SUBPIXEL_BITS 11
#define PIXEL (1 << SUBPIXEL_BITS)
#define TILE 16
#define SPAN_BITS 15
#define SPAN (1 << SPAN_BITS)
#define FULL 65536
#define TOLERANCE 0.1f

typedef struct {
    float4 view, inverse_view, background;
    int2 shift;
    uint2 size, tiles, range;
    uint items, segments, heads, instances, series, first_instance, first_header;
    uint window_bits, bucket_bits, item_team, segment_team, options;
} Params;

#define STRAIGHT_ALPHA 0x1u
#define SPLITS_TILES 0x4u
#define SPLITS_PAIRS 0x8u

typedef struct {
    float4 matrix, limit;
    float2 offset;
    uint first_item, first_head, block, first_draw, first_shape, shapes, first_brush, depth, series, heads;
} Instance;

typedef struct ALIGNED {
    uint draws, brushes, shapes, shape_heads, segments, points, pictures, stops;
} BlockHeader;

#define OPAQUE_PICTURE 0x40000000u

#define EVEN_ODD 0x1u
#define ALIASED 0x2u
#define INVERTED 0x4u
#define BRUSH 0x8u
#define OCCLUDES 0x10u
#define PUSH 0x20u
#define POP 0x40u
#define CLIP 0x80u
#define MASK 0x100u
#define TRANSFORMED 0x200u
#define JOIN_SHIFT 10u
#define START_CAP_SHIFT 12u
#define END_CAP_SHIFT 14u
#define STROKED 0x10000u
#define NON_SCALING 0x20000u
#define DEPTH_SHIFT 20u

#define SOURCE_OVER 0x300u
#define ALPHA_MASK 0u
#define LINEAR_LUMINANCE_MASK 2u

#define BEVEL 0u
#define ROUND 1u
#define MITER 2u
#define SQUARE 3u

typedef struct {
    float4 color, bounds, matrix;
    uint style, link;
    float miter_limit;
    uint mode;
} Draw;

typedef struct ALIGNED {
    float2 offset;
    uint draw, first_segment;
} Shape;

#define CUBIC 0x1u
#define FIRST 0x2u
#define LAST 0x4u
#define OPEN 0x8u
#define FLAG_BITS 4u

typedef struct __attribute__((aligned(8))) {
    uint point_and_flags, span;
} Segment;

#define RADIAL 1u
#define SWEEP 2u
#define BLURRED_BOX 3u
#define IMAGE 4u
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
