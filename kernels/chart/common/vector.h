// The vector of a field's row. The host scales it so that no part is over 1.

#include "chart/common/columns.h"

typedef struct {
    float2 direction;
    float size;
    bool is_shown;
} Vector;

INLINE Vector load_vector(Position start, Column across, Column down, uint row) {
    Position parts = load_position(across, down, row);
    // The square of a tiny part would vanish.
    float largest = fmax(fabs(parts.pixels.x), fabs(parts.pixels.y));
    float2 enlarged = largest > 1e-37f ? parts.pixels / largest : make_float2(1.0f, 0.0f);
    float size = largest > 1e-37f ? largest * length(enlarged) : 0.0f;
    Vector vector = {enlarged / length(enlarged), size, parts.is_shown && start.is_shown};
    return vector;
}
