// A thread for each row of a 3D plot: its vertex. Columns map to the box, which spans -0.5 to 0.5.
// `src/chart/geometry/project.rs` explains the modes and the fields.

#include "chart/common/color.h"
#include "chart/common/columns.h"
#include "chart/common/vertex.h"

enum { PATH, SPOTS, SURFACE, TIPS };
#ifndef MODE
#define MODE 0u
#endif
#define FARTHEST_IN_BOXES 1000.0f
#define BOX_SLACK 1e-4f
#define AMBIENT 0.55f

typedef struct {
    Columns columns;
    uint2 nodes;
    uint color, has_colors;
    float full_size, reach;
    uint2 padding;
} Params;

// The places of a surface's nodes along x and along y follow it.
typedef struct {
    float4 to_picture[3], light, sides;
} View;

// A missing node gives `otherwise`.
INLINE float4 node_at(Column heights, const GLOBAL float *places, uint2 nodes, uint x, uint y, float4 otherwise) {
    Mapped z = load(heights, y * nodes.x + x);
    float4 point = make_float4(places[x], places[nodes.x + y], z.value, 0.0f);
    return z.is_shown ? clamp(point, -FARTHEST_IN_BOXES, FARTHEST_IN_BOXES) : otherwise;
}

// Either side of a surface is lit alike.
INLINE float light_at(const View *view, Column heights, const GLOBAL float *places, uint2 nodes, uint2 node, float4 own) {
    uint2 before = max(node, 1u) - 1u, after = min(node + 1u, nodes - 1u);
    float4 a = node_at(heights, places, nodes, after.x, node.y, own) - node_at(heights, places, nodes, before.x, node.y, own);
    float4 b = node_at(heights, places, nodes, node.x, after.y, own) - node_at(heights, places, nodes, node.x, before.y, own);
    a *= view->sides;
    b *= view->sides;
    float4 normal = make_float4(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x, 0.0f);
    return mix(AMBIENT, 1.0f, fabs(dot(normal, view->light)) / fmax(sqrt(dot(normal, normal)), 1e-18f));
}

INLINE Vertex moved(Vertex vertex, const View *view, float4 by, bool is_shown) {
    vertex.at = is_shown ? vertex.at + make_float2(dot(view->to_picture[0], by), dot(view->to_picture[1], by)) : NO_POINT;
    vertex.nearness += dot(view->to_picture[2], by);
    return vertex;
}

KERNEL(THREADS)(Params params, const GLOBAL uint *column0, const GLOBAL uint *column1, const GLOBAL uint *column2,
                const GLOBAL View *tables, const GLOBAL uint *colors, GLOBAL Vertex *vertices) {
    View view = tables[0];
    const GLOBAL float *places = (const GLOBAL float *)&tables[1];
    FOR_EACH(row, params.columns.rows) {
        uint index = params.columns.first_row + row;
        Mapped x = load(COLUMN(0), row), y = load(COLUMN(1), row), z = load(COLUMN(2), row);
        float4 point = make_float4(x.value, y.value, z.value, 0.0f);
        bool is_shown = x.is_shown && y.is_shown && z.is_shown;
        if (MODE == TIPS) {
            float4 way = point * (params.reach / fmax(fmax(sqrt(dot(point, point)), params.full_size), 1e-18f)) / view.sides;
            vertices[params.nodes.x + index] = moved(vertices[index], &view, way, is_shown);
            vertices[index].at = is_shown ? vertices[index].at : NO_POINT;
            continue;
        }

        Vertex origin = {make_float2(0.0f, 0.0f), 0.0f, params.has_colors ? colors[index] : params.color};
        point = clamp(point, -FARTHEST_IN_BOXES, FARTHEST_IN_BOXES);
        if (MODE == SURFACE) {
            uint2 node = make_uint2(row % params.nodes.x, row / params.nodes.x);
            point = node_at(COLUMN(0), places, params.nodes, node.x, node.y, point);
            origin.color = pack_color(unpack_color(origin.color) * light_at(&view, COLUMN(0), places, params.nodes, node, point));
        }
        bool is_inside = fmax(fmax(fabs(point.x), fabs(point.y)), fabs(point.z)) <= 0.5f + BOX_SLACK;
        point.w = 1.0f;
        vertices[index] = moved(origin, &view, point, is_shown && (MODE != SPOTS || is_inside));
    }
}
