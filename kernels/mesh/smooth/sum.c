// A thread for each slot: one level of summing each group's terms into its first slot, RUN at a
// time. The fixed tree gives the same sum on every run, however long the group.

#include "mesh/common/params.h"

KERNEL(THREADS)(Params params, const GLOBAL uint *restrict groups, const GLOBAL uint *restrict starts,
                GLOBAL float4 *restrict terms) {
    uint slot = element(params);
    if (slot >= params.end) {
        return;
    }
    uint group = groups[slot], reach = RUN * params.run;
    uint end = min(slot + reach, starts[group + 1u]);
    if (slot + params.run >= end || (slot - starts[group]) % reach != 0u) {
        return;
    }
    float4 sum = make_float4(0.0f, 0.0f, 0.0f, 0.0f);
    for (uint other = slot; other < end; other += params.run) {
        sum += terms[other];
    }
    terms[slot] = sum;
}
