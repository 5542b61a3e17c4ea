// A point of a 3D plot as the viewer sees it. `src/preview/depth.rs` explains the fields.

#include "chart/common/polyline.h"

typedef struct __attribute__((aligned(16))) {
    float2 at;
    float nearness;
    uint color;
} Vertex;
