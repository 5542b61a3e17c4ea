// A thread for each element: from a view of four axes into row-major order, as another type.

#include "chart/common/grid.h"
#include "tensor/element.h"

// In elements. Negative strides wrap around.
typedef struct {
    uint4 shape, strides;
    uint input_first, output_first, count, padding;
} CopyParams;

INLINE ulong convert(ulong bits) {
    if (INPUT == OUTPUT) {
        return bits;
    }
    if (IS_FLOAT(INPUT) || IS_FLOAT(OUTPUT)) {
        return from_real(to_real(bits, INPUT), OUTPUT);
    }
    return OUTPUT == BOOL ? (ulong)(bits != 0u) : widen(bits, INPUT);
}

KERNEL(THREADS)(CopyParams params, const GLOBAL Input *restrict input, GLOBAL Output *restrict output) {
    uint4 shape = params.shape;
    FOR_EACH(position, params.count) {
        uint row = position / shape.w, plane = row / shape.z;
        uint4 offsets = make_uint4(plane / shape.y, plane % shape.y, row % shape.z, position % shape.w) * params.strides;
        Input bits = input[params.input_first + offsets.x + offsets.y + offsets.z + offsets.w];
        output[params.output_first + position] = (Output)convert(bits);
    }
}
