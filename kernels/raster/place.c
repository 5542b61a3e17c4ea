// A thread for each item: looks up its draw, finds its box of tiles in this frame and gives it
// empty cells. Later stages see only what this one writes.

#include "raster/common/load_balance.h"
#include "raster/common/series.h"

// Whether the scene draws from device buffers.
#ifndef HAS_SERIES
#define HAS_SERIES 1u
#endif
// No part of a visible shape of a series may be farther from its position, in pixels.
#define INSTANCE_REACH 131072.0f
#define INSTANCE_TOO_LARGE 0x200u
// Boxes are widened by this many pixels, to hold their edges whatever the rounding.
#define MARGIN 0.125f
// A brush's coefficients are held to this, so that their squares are finite.
#define MAX_COEFFICIENT 1e14f

typedef struct {
    float2 low, high;
} Bounds;

// Around a transformed box, which is given as left, top, right, bottom.
INLINE Bounds transform_box(float4 matrix, float2 offset, float4 box) {
    float2 across = make_float2(matrix.x, matrix.y), down = make_float2(matrix.z, matrix.w);
    Bounds bounds = {
        fmin(across * box.x, across * box.z) + fmin(down * box.y, down * box.w) + offset,
        fmax(across * box.x, across * box.z) + fmax(down * box.y, down * box.w) + offset,
    };
    return bounds;
}

INLINE Bounds intersect(Bounds a, Bounds b) {
    Bounds both = {fmax(a.low, b.low), fmin(a.high, b.high)};
    return both;
}

INLINE Bounds nowhere(void) {
    Bounds bounds = {float2_of(0.0f), float2_of(-1.0f)};
    return bounds;
}

// The part of the frame that a draw's bounds and its instance's limit allow.
INLINE Bounds visible_box(Params params, const Instance *instance, float4 bounds) {
    Bounds own = transform_box(concatenate(params.view, instance->matrix), to_pixels(params, instance->offset), bounds);
    Bounds limit = transform_box(params.view, to_pixels(params, float2_of(0.0f)), instance->limit);
    Bounds widened = {fmax(own.low - MARGIN, 0.0f), fmin(own.high + MARGIN, convert_float2(params.size))};
    return bounds.x <= bounds.z && bounds.y <= bounds.w ? intersect(widened, limit) : nowhere();
}

// What is `visible` of the box of one shape or link of a series.
INLINE Bounds point_box(Params params, GLOBAL uint *counters, const GLOBAL float *columns, const Series *run, uint index,
                        Bounds visible) {
    Sample sample = load_sample(params, columns, run, index);
    Sample other = run->kind == LINKS ? load_sample(params, columns, run, index + 1u) : sample;
    if (!sample.is_valid || !other.is_valid) {
        return nowhere();
    }
    float size = fmin(sample.size, 1e20f), reach = run->reach * (run->kind == LINKS ? size : 1.0f);
    Bounds shape = transform_box(point_matrix(columns, run, index, size), float2_of(0.0f), run->shape_bounds);
    float4 stroked = make_float4(shape.low.x - reach, shape.low.y - reach, shape.high.x + reach, shape.high.y + reach);
    Bounds around = transform_box(params.view, float2_of(0.0f), stroked);
    Bounds box = {
        around.low - MARGIN + fmin(sample.position, other.position), around.high + MARGIN + fmax(sample.position, other.position),
    };
    box = intersect(box, visible);
    float2 extent = fmax(fabs(around.low), fabs(around.high)) + MARGIN;
    if (box.low.x <= box.high.x && box.low.y <= box.high.y && fmax(extent.x, extent.y) > INSTANCE_REACH) {
        atomic_or(&counters[FAULTS], INSTANCE_TOO_LARGE);
        return nowhere();
    }
    return box;
}

INLINE Placement tiles_of(Bounds box) {
    Placement placement = {0u, 0u, 0u};
    if (box.low.x < box.high.x && box.low.y < box.high.y) {
        int2 origin = convert_int2(box.low / (float)TILE);
        placement.origin = pack_xy(origin);
        placement.extent = pack_xy(convert_int2(ceil(box.high / (float)TILE)) - origin);
    }
    return placement;
}

// A block's brush in terms of pixels, and of the texels as they lie in this frame.
INLINE Brush place_brush(Params params, Geometry geometry, const Instance *instance, BlockHeader header, uint index) {
    Brush brush = load_brush(geometry, header, index);
    float4 m = instance->matrix, to_block = make_float4(m.w, -m.y, -m.z, m.x) / (m.x * m.w - m.y * m.z);
    float4 matrix = concatenate(brush.matrix, concatenate(to_block, params.inverse_view));
    brush.matrix = clamp(matrix, -MAX_COEFFICIENT, MAX_COEFFICIENT);
    brush.offset = clamp(brush.offset - transform(matrix, to_pixels(params, instance->offset)), -MAX_COEFFICIENT, MAX_COEFFICIENT);
    if (brush.kind >= IMAGE) {
        brush.first = geometry[header.pictures + brush.first] & ~OPAQUE_PICTURE;
    } else if (brush.kind == BLURRED_BOX) {
        // A pixel averages over its own square, whose variance is a twelfth.
        brush.shape.w = sqrt(brush.shape.w * brush.shape.w + dot(brush.matrix, brush.matrix) / 24.0f);
    } else {
        brush.first += header.stops;
    }
    return brush;
}

INLINE bool is_opaque_image(Geometry geometry, BlockHeader header, uint index) {
    Brush brush = load_brush(geometry, header, index);
    return brush.kind == IMAGE && geometry[header.pictures + brush.first] & OPAQUE_PICTURE;
}

INLINE Placement place(Params params, GLOBAL uint *counters, Geometry geometry, const GLOBAL float *columns,
                       GLOBAL Item *items, GLOBAL Brush *brushes, uint item) {
    Instance instance = find_instance(params, geometry, INSTANCE_FIRST_ITEM, item);
    BlockHeader header = load_header(params, geometry, instance.block);
    uint index = item - instance.first_item;
    bool is_series = HAS_SERIES && instance.series != NONE;
    Draw draw = load_draw(geometry, header, instance.first_draw + (is_series ? 0u : index));
    Bounds box = item >= params.range.x && item < params.range.y ? visible_box(params, &instance, draw.bounds) : nowhere();
    if (is_series) {
        Series run = all_series(params, geometry)[instance.series];
        box = run.kind == POLYLINE ? box : point_box(params, counters, columns, &run, index, box);
        if (run.colors != NONE) {
            uint tint = ((const GLOBAL uint *)columns)[run.colors + index];
            draw.color *= make_float4(tint & 0xffu, tint >> 8 & 0xffu, tint >> 16 & 0xffu, 255u) / 255.0f * ((float)(tint >> 24) / 255.0f);
        }
    }
    Placement placement = tiles_of(box);

    uint style = (draw.style | (params.options & ALIASED)) + (instance.depth << DEPTH_SHIFT);
    style |= style & BRUSH && is_opaque_image(geometry, header, draw.link) ? OCCLUDES : 0u;
    style &= style >> DEPTH_SHIFT != 0u || draw.color.w < 1.0f ? ~OCCLUDES : NONE;
    uint link = style & BRUSH ? instance.first_brush + draw.link : style & POP ? draw.mode : item + draw.link;
    if ((is_series ? index == 0u : placement.extent != 0u) && style & BRUSH) {
        brushes[link] = place_brush(params, geometry, &instance, header, draw.link);
    }
    if (placement.extent != 0u || style & POP) {
        Item painted = {draw.color, style, link};
        items[item] = painted;
    }
    return placement;
}

INLINE void empty_cell(GLOBAL Cell *cell, uint item) {
    Cell empty = {0u, 0, item, 0u, 0u, 0u, 0u};
    *cell = empty;
}

KERNEL(THREADS)(Params params, GLOBAL uint *counters, const GLOBAL uint *restrict geometry_words,
                GLOBAL Item *restrict items, GLOBAL Brush *restrict brushes, GLOBAL Placement *restrict placements,
                GLOBAL Cell *restrict cells, uint cells_bytes, const GLOBAL float *restrict columns) {
    SHARED BalanceStorage storage;
    SHARED uint first_cells[THREADS];
    Heap heap = {counters, CELLS, cells_bytes / (uint)sizeof(Cell)};
    uint thread = thread_index(), team_bits = popcount(params.item_team - 1u);
    FOR_EACH_BLOCK(block, params.items << team_bits) {
        // The rest of an item's team only helps to empty its cells.
        uint item = (block + thread) >> team_bits;
        bool is_leader = item << team_bits == block + thread && item < params.items;
        Placement placement = {0u};
        if (is_leader) {
            placement = place(params, counters, geometry_words, columns, items, brushes, item);
        }
        uint count = box_of(placement).cells_per_row * box_of(placement).extent.y;
        first_cells[thread] = placement.first_cell = allocate_together(&storage.heap, heap, count);
        if (is_leader) {
            placements[item] = placement;
        }
        uint tasks = pool_tasks(&storage, placement.first_cell == NONE ? 0u : count);
        for (uint number = thread; number < tasks; number += THREADS) {
            Task task = pooled_task(&storage, number);
            empty_cell(&cells[first_cells[task.owner] + task.index], (block + task.owner) >> team_bits);
        }
    }
}
