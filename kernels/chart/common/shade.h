// The colour of a row: one column looked up in a table, or three as red, green and blue.

#include "chart/common/color.h"
#include "chart/common/columns.h"

typedef struct {
    Column first, green, blue, alpha;
    const GLOBAL uint *table;
    // The length of the table, or zero for red, green and blue.
    uint colors;
    // The colour of a missing value.
    uint missing;
} Shading;

// With straight alpha.
INLINE float4 shade(const Shading *shading, uint row) {
    Mapped first = load(shading->first, row), alpha = load(shading->alpha, row);
    float4 color = unpack_color(shading->missing);
    if (shading->colors == 0u) {
        Mapped green = load(shading->green, row), blue = load(shading->blue, row);
        if (first.is_shown && green.is_shown && blue.is_shown) {
            color = clamp(make_float4(first.value, green.value, blue.value, 1.0f), 0.0f, 1.0f);
        }
    } else if (first.is_shown) {
        color = unpack_color(shading->table[min(convert_uint_sat(first.value), shading->colors - 1u)]);
    }
    color.w *= alpha.is_shown && shading->alpha.kind != ABSENT ? clamp(alpha.value, 0.0f, 1.0f) : 1.0f;
    return color;
}
