// The cell of a density that a row falls in.

#include "chart/common/columns.h"

typedef struct {
    Columns columns;
    uint2 cells;
    // For an aggregate of colours: the length of their table, and the bits below the channel.
    uint colors, shift;
} Params;

#define NO_CELL 0xffffffffu

INLINE uint cell_of(Position position, uint2 cells) {
    float2 at = position.pixels;
    bool is_inside = at.x >= 0.0f && at.y >= 0.0f && at.x <= (float)cells.x && at.y <= (float)cells.y;
    uint2 cell = min(convert_uint2_sat(at), cells - 1u);
    return position.is_shown && is_inside ? cell.y * cells.x + cell.x : NO_CELL;
}
