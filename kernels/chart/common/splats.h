// What `splat` and `absorb` share. `src/chart/geometry/splat.rs` explains the method and the fields.

#include "chart/common/grid.h"

#define HALVING 1048576.0f
#define OPAQUE_DEPTH (12u << 20u)

typedef struct {
    float4 color;
    uint2 size;
    uint rows, side;
    float reach;
    uint padding;
    uint2 more_padding;
} Params;
