#include "bitmap/resize/float.h"
#include "bitmap/resize/pass.h"

KERNEL(THREADS)(Params params, const GLOBAL uint *restrict source, GLOBAL uint *restrict destination,
                const GLOBAL uint4 *restrict columns, const GLOBAL uint4 *restrict rows, const GLOBAL uint *restrict light) {
    Pass pass = {params, source, destination, columns, rows, light};
    resize_directly(pass);
}
