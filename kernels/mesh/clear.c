// A thread for each four words: zeroes them.

#include "mesh/common/params.h"

KERNEL(THREADS)(Params params, GLOBAL uint4 *restrict cleared) {
    uint quad = element(params);
    if (quad >= params.end) {
        return;
    }
    cleared[quad] = make_uint4(0u, 0u, 0u, 0u);
}
