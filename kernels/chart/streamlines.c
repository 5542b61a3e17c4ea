// A thread for each seed of a field's streamlines, in two phases of each round.
// `src/chart/geometry/streamlines.rs` explains the method and the fields.

#include "chart/common/columns.h"
#include "chart/common/polyline.h"

#ifndef TRIMS
#define TRIMS 0u
#endif
#define TABLE_STEPS 32u
#define LINE_STEPS 160u
#define LINE_POSITIONS (2u * LINE_STEPS + 2u)
#define STEP_LENGTH 0.2f
#define HEAD_REACH 0.3f
#define TAKEN 0xffffffffu

typedef struct {
    Columns columns;
    uint2 nodes, cells;
    float spacing;
    uint first_claim, seeds, least_steps;
} Params;

typedef struct {
    Column u, v;
    const GLOBAL float2 *tables;
    GLOBAL uint *claims;
    uint2 nodes, cells;
    float spacing;
} Field;

// The place in the grid and the gain at a point of one axis, or -1.
INLINE float2 look_up(const GLOBAL float2 *table, float at) {
    float steps = at * (float)TABLE_STEPS;
    float2 low = table[(uint)steps], high = table[(uint)steps + 1u];
    return fmin(low.x, high.x) < 0.0f ? make_float2(-1.0f, -1.0f) : mix(low, high, steps - floor(steps));
}

// The way that the field points on the page, or zero.
INLINE float2 direction_at(const Field *field, float2 at) {
    float2 none = make_float2(0.0f, 0.0f), sum = none;
    if (!(at.x >= 0.0f && at.y >= 0.0f && at.x < (float)field->cells.x && at.y < (float)field->cells.y)) {
        return none;
    }
    float2 x = look_up(field->tables, at.x), y = look_up(&field->tables[field->cells.x * TABLE_STEPS + 1u], at.y);
    if (fmin(x.x, y.x) < 0.0f) {
        return none;
    }
    uint2 node = min(make_uint2(x.x, y.x), field->nodes - 2u);
    float2 within = make_float2(x.x, y.x) - convert_float2(node);
    for (uint corner = 0u; corner < 4u; corner++) {
        Position vector = load_position(field->u, field->v, (node.y + corner / 2u) * field->nodes.x + node.x + corner % 2u);
        if (!vector.is_shown) {
            return none;
        }
        sum += (corner % 2u ? within.x : 1.0f - within.x) * (corner / 2u ? within.y : 1.0f - within.y) * vector.pixels;
    }
    sum *= make_float2(x.y, y.y);
    float largest = fmax(fabs(sum.x), fabs(sum.y));
    return largest > 1e-30f ? sum / largest / length(sum / largest) : none;
}

INLINE GLOBAL uint *claim_at(const Field *field, float2 pixels) {
    uint2 cell = min(convert_uint2_sat(pixels / field->spacing), field->cells - 1u);
    return &field->claims[cell.y * field->cells.x + cell.x];
}

INLINE void trace(const Field *field, float2 at, GLOBAL float2 *middle, int way, uint claim) {
    float signed_step = STEP_LENGTH * (float)way;
    for (int steps = 0; steps <= (int)LINE_STEPS; steps++) {
        float2 first = direction_at(field, at);
        if (dot(first, first) == 0.0f || atomic_max(claim_at(field, at * field->spacing), claim) == TAKEN) {
            return;
        }
        middle[way * steps] = at * field->spacing;
        // The midpoint method. At a sink or a source the line would turn back on itself.
        float2 second = direction_at(field, at + 0.5f * signed_step * first);
        if (dot(first, second) < 0.7f) {
            return;
        }
        at += signed_step * second;
    }
}

// How many steps lead on from the middle through cells that the line has won. Taking them as well
// ends a line that comes round to itself.
INLINE int walk(const Field *field, const GLOBAL float2 *middle, int way, uint claim, bool takes) {
    GLOBAL uint *cell = claim_at(field, *middle);
    int steps = 0;
    for (; steps < (int)LINE_STEPS && is_point(middle[way * (steps + 1)]); steps++) {
        GLOBAL uint *next = claim_at(field, middle[way * (steps + 1)]);
        if (next != cell && *next != claim) {
            break;
        }
        cell = next;
        if (takes) {
            *cell = TAKEN;
        }
    }
    return steps;
}

INLINE void trim(const Field *field, GLOBAL float2 *middle, GLOBAL float2 *head, uint claim, int least_steps) {
    GLOBAL uint *home = claim_at(field, *middle);
    int first = 1, last = 0;
    if (*home == claim && walk(field, middle, 1, claim, false) + walk(field, middle, -1, claim, false) >= least_steps) {
        *home = TAKEN;
        last = walk(field, middle, 1, claim, true);
        first = -walk(field, middle, -1, claim, true);
        float2 at = middle[first + (last - first) / 2];
        float2 reach = HEAD_REACH * field->spacing * direction_at(field, at / field->spacing);
        head[0] = at - reach;
        head[1] = at + reach;
    }
    for (int index = -(int)LINE_STEPS; index <= (int)LINE_STEPS; index++) {
        if (index < first || index > last) {
            middle[index] = NO_POINT;
        }
    }
}

KERNEL(THREADS)(Params params, const GLOBAL uint *column0, const GLOBAL uint *column1, const GLOBAL float2 *tables,
                GLOBAL uint *claims, GLOBAL float2 *lines, GLOBAL float2 *heads) {
    Field field = {COLUMN(0), COLUMN(1), tables, claims, params.nodes, params.cells, params.spacing};
    FOR_EACH(seed, params.seeds) {
        GLOBAL float2 *middle = &lines[seed * LINE_POSITIONS + LINE_STEPS];
        if (is_point(heads[3u * seed])) {
            continue;
        }
        if (!TRIMS) {
            float2 start = tables[(params.cells.x + params.cells.y) * TABLE_STEPS + 2u + seed];
            trace(&field, start, middle, 1, params.first_claim - seed);
            trace(&field, start, middle, -1, params.first_claim - seed);
        } else if (is_point(*middle)) {
            trim(&field, middle, &heads[3u * seed], params.first_claim - seed, (int)params.least_steps);
        }
    }
}
