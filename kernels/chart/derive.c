// A thread for each row: up to four new values from three. `src/chart/geometry/derive.rs` explains
// each formula.

#include "chart/common/columns.h"

enum { ERRORS, STACK, PAIR, GROUP };
#ifndef FORMULA
#define FORMULA 0u
#endif

typedef struct {
    Columns columns;
    float4 terms;
} Params;

// NaN if it is missing. An absent column holds zeros.
INLINE float load_value(Column column, uint row) {
    uint bits = load_bits(column, row);
    return column.kind == ABSENT ? 0.0f : is_shown(column, bits) ? 2.0f * half_offset(column, bits) : MISSING;
}

KERNEL(THREADS)(Params params, const GLOBAL uint *column0, const GLOBAL uint *column1, const GLOBAL uint *column2,
                GLOBAL float4 *derived) {
    float4 terms = params.terms;
    FOR_EACH(row, params.columns.rows) {
        float a = load_value(COLUMN(0), row), b = load_value(COLUMN(1), row), c = load_value(COLUMN(2), row);
        bool are_shown = !isnan(a) && !isnan(b) && !isnan(c);
        float4 values = make_float4(MISSING, MISSING, MISSING, MISSING);
        if (FORMULA == ERRORS && are_shown) {
            values = make_float4(a - fabs(b), a + fabs(c), 0.0f, 0.0f);
        } else if (FORMULA == STACK) {
            bool hangs = terms.x != 0.0f && a < 0.0f;
            float foot = hangs ? c : b, top = foot + a;
            values = isnan(a) ? make_float4(a, a, b, c) : make_float4(foot, top, hangs ? b : top, hangs ? top : c);
        } else if (FORMULA == PAIR && are_shown) {
            values = make_float4(fmax(a, terms.x), fmax(b, terms.x), 0.0f, 0.0f);
        } else if (FORMULA == GROUP) {
            bool is_member = !isnan(a) && (COLUMN(1).kind == ABSENT || b == terms.x), is_within = a >= terms.y && a <= terms.z;
            float earlier = COLUMN(2).kind == ABSENT ? MISSING : c;
            values = make_float4(is_member && is_within ? a : MISSING, !is_member ? earlier : is_within ? MISSING : a, terms.x, 0.0f);
        }
        derived[params.columns.first_row + row] = values;
    }
}
