// Sets each point's weight.

#include "mesh/points/four.h"

typedef struct {
    uint first;
    uint end;
    float weight;
} SelectParams;

KERNEL(THREADS)(SelectParams params, GLOBAL float4 *points) {
    EACH_OF_FOUR(which) {
        uint at = point_index(params.first, which);
        if (at < params.end) {
            points[at].w = params.weight;
        }
    }
}
