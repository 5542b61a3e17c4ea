#include "bitmap/resize/float.h"
#include "bitmap/resize/pass.h"

KERNEL(THREADS)(Params params, const GLOBAL uint *restrict source, GLOBAL uint *restrict destination,
                const GLOBAL uint4 *restrict columns, const GLOBAL uint4 *restrict rows, const GLOBAL uint *restrict light) {
    SHARED Line line;
    Pass pass = {params, source, destination, columns, rows, light};
    resize_separably(pass, &line);
}
