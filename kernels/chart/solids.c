// Draws the triangles or the markers of a 3D plot into a depth buffer.
// `shaders/chart/solids.wgsl` explains the phases and the buffers.

#include "chart/common/color.h"
#include "chart/common/vertex.h"

enum { MESH, STRIP, DARTS, MARKERS };
#ifndef TOPOLOGY
#define TOPOLOGY 0u
#endif

enum { COUNTS, DEPTHS };
#define TASK_ROWS 4u
#define SEAM 0.002f
#define MASK_SIDE 32u
#define DART_HEAD 5.0f
#define DART_BARB 1.7f

typedef struct {
    float4 to_x, to_y, to_z;
    uint2 size;
    uint nodes_across, phase, first_primitive, primitives, first_task, tasks;
    float width, lift, rim, limit;
    uint layer, has_sizes;
    float factor;
    uint padding;
} Params;

typedef struct {
    Vertex a, b, c;
} Triangle;

typedef struct {
    GLOBAL uint *depths, *colors;
} Samples;

INLINE Triangle make_triangle(Vertex a, Vertex b, Vertex c) {
    Triangle triangle = {a, b, c};
    return triangle;
}

INLINE Vertex beside(const Params *params, Vertex vertex, float2 offset) {
    vertex.at += offset;
    vertex.nearness += params->lift * params->width;
    return vertex;
}

// One that is missing has no height.
INLINE Triangle triangle_of(const Params *params, const GLOBAL Vertex *vertices, uint primitive) {
    Vertex zero = {make_float2(0.0f, 0.0f), 0.0f, 0u};
    Triangle none = {zero, zero, zero};
    uint across = params->nodes_across, parts = TOPOLOGY == DARTS ? 3u : 2u, index = primitive / parts;
    if (TOPOLOGY == MESH) {
        uint node = index + index / (across - 1u);
        Triangle it = {vertices[node], vertices[node + (primitive % 2u ? across : 1u)], vertices[node + across + 1u]};
        return is_point(it.a.at) && is_point(it.b.at) && is_point(it.c.at) ? it : none;
    }
    Vertex start = vertices[index], tip = vertices[index + (TOPOLOGY == DARTS ? across : 1u)];
    if (!is_point(start.at) || !is_point(tip.at) || is_same(start.at, tip.at)) {
        return none;
    }
    float2 way = tip.at - start.at;
    float reach = fmax(length(way), 1e-6f), head = TOPOLOGY == DARTS ? fmin(DART_HEAD * params->width, 0.45f * reach) : 0.0f;
    Vertex end = {tip.at - way * (head / reach), tip.nearness - (tip.nearness - start.nearness) * (head / reach), start.color};
    float2 side = make_float2(-way.y, way.x) * (0.5f * params->width / reach);
    float2 barb = side * fmax(2.0f * DART_BARB * head / (DART_HEAD * params->width), 1.0f);
    if (primitive % parts == 2u) {
        return make_triangle(beside(params, end, -barb), beside(params, end, barb), beside(params, tip, zero.at));
    }
    Vertex first = primitive % parts == 0u ? beside(params, start, side) : beside(params, end, -side);
    return make_triangle(first, beside(params, start, -side), beside(params, end, side));
}

INLINE Triangle top_down(Triangle it) {
    it = it.a.at.y > it.b.at.y ? make_triangle(it.b, it.a, it.c) : it;
    it = it.b.at.y > it.c.at.y ? make_triangle(it.a, it.c, it.b) : it;
    return it.a.at.y > it.b.at.y ? make_triangle(it.b, it.a, it.c) : it;
}

// The samples whose centres lie from `low` up to `high`, among `count`.
INLINE uint2 covered(float low, float high, uint count) {
    return min(convert_uint2_sat(ceil(make_float2(low, high) - 0.5f)), count);
}

INLINE void offer(const Params *params, Samples samples, uint x, uint y, float nearness, float4 color) {
    float4 point = make_float4((float)x + 0.5f, (float)y + 0.5f, nearness, 1.0f);
    float across = fmax(fabs(dot(params->to_x, point)), fabs(dot(params->to_y, point)));
    if (fmax(across, fabs(dot(params->to_z, point))) > params->limit) {
        return;
    }
    uint key = (uint)clamp(nearness * 16777216.0f, 1.0f, 16777215.0f) << 8 | params->layer;
    uint index = y * params->size.x + x, nearest = samples.depths[index];
    if (params->phase == DEPTHS && key > nearest) {
        atomic_max(&samples.depths[index], key);
    } else if (params->phase != DEPTHS && key == nearest) {
        atomic_max(&samples.colors[index], pack_color(color) | 0xff000000u);
    }
}

// `reach` is that of the square that holds its mask.
INLINE void draw_marker(const Params *params, Samples samples, const GLOBAL uint *mask, Vertex centre, float reach, uint y) {
    uint2 columns = covered(centre.at.x - reach, centre.at.x + reach, params->size.x);
    for (uint x = columns.x; x < columns.y; x++) {
        float2 offset = (make_float2(x, y) + 0.5f - centre.at) / reach;
        uint2 cell = min(convert_uint2_sat((offset + 1.0f) * (float)(MASK_SIDE / 2u)), MASK_SIDE - 1u);
        if (mask[cell.y] >> cell.x & 1u) {
            float shade = 1.0f - params->rim * dot(offset, offset);
            offer(params, samples, x, y, centre.nearness + params->lift * 2.0f * reach, unpack_color(centre.color) * shade);
        }
    }
}

typedef struct {
    float x, nearness;
    float4 color;
} Crossing;

// It is measured from the upper end, so two triangles get the same bits for the side that they share.
INLINE Crossing crossing(Vertex upper, Vertex lower, float y) {
    float share = clamp((y - upper.at.y) / fmax(lower.at.y - upper.at.y, 1e-20f), 0.0f, 1.0f);
    Crossing it = {
        mix(upper.at.x, lower.at.x, share), mix(upper.nearness, lower.nearness, share),
        mix(unpack_color(upper.color), unpack_color(lower.color), share),
    };
    return it;
}

INLINE void draw_triangle(const Params *params, Samples samples, Triangle it, uint y) {
    float height = (float)y + 0.5f;
    Crossing one = crossing(it.a, it.c, height), other = height < it.b.at.y ? crossing(it.a, it.b, height) : crossing(it.b, it.c, height);
    float span = fabs(other.x - one.x) < SEAM ? SEAM : other.x - one.x;
    uint2 columns = covered(fmin(one.x, other.x) - SEAM, fmax(one.x, other.x) + SEAM, params->size.x);
    for (uint x = columns.x; x < columns.y; x++) {
        float share = clamp(((float)x + 0.5f - one.x) / span, 0.0f, 1.0f);
        offer(params, samples, x, y, mix(one.nearness, other.nearness, share), mix(one.color, other.color, share));
    }
}

KERNEL(THREADS)(Params params, const GLOBAL Vertex *vertices, const GLOBAL float *sizes, const GLOBAL uint *mask,
                GLOBAL uint *ends, GLOBAL uint *depths, GLOBAL uint *colors) {
    Samples samples = {depths, colors};
    FOR_EACH(index, params.phase == COUNTS ? params.primitives : params.tasks) {
        uint task = params.first_task + index, own = params.phase == COUNTS ? index : 0u;
        for (uint rest = params.primitives; rest > 1u && params.phase != COUNTS; rest -= rest / 2u) {
            own += ends[own + rest / 2u - 1u] <= task ? rest / 2u : 0u;
        }

        uint primitive = params.first_primitive + own;
        float reach = params.has_sizes ? fmin(sizes[primitive], 1e4f) * params.factor : 0.5f * params.width;
        Triangle it = TOPOLOGY == MARKERS ? make_triangle(vertices[primitive], vertices[primitive], vertices[primitive])
                                          : top_down(triangle_of(&params, vertices, primitive));
        float margin = TOPOLOGY == MARKERS ? reach : 0.0f;
        uint2 rows = is_point(it.a.at) ? covered(it.a.at.y - margin, it.c.at.y + margin, params.size.y) : make_uint2(0u, 0u);
        if (params.phase == COUNTS) {
            ends[index] = (max(rows.y, rows.x) - rows.x + TASK_ROWS - 1u) / TASK_ROWS;
            continue;
        }
        // Tasks count back from the last row.
        uint end = rows.y - min(TASK_ROWS * (ends[own] - 1u - task), rows.y);
        for (uint y = max(end, rows.x + TASK_ROWS) - TASK_ROWS; y < end; y++) {
            if (TOPOLOGY == MARKERS) {
                draw_marker(&params, samples, mask, it.a, reach, y);
            } else {
                draw_triangle(&params, samples, it, y);
            }
        }
    }
}
