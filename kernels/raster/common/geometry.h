// Reading instances and the blocks that they place, which all lie in one buffer.

#include "raster/common/records.h"
#include "raster/common/vector.h"

// The word of an instance that it is searched by.
#define INSTANCE_FIRST_ITEM 10u
#define INSTANCE_FIRST_HEAD 11u

typedef const GLOBAL uint *Geometry;

// The array of some type that begins this many times `words` words into the geometry.
#define ARRAY_AT(Type, geometry, words, offset) ((const GLOBAL Type *)&(geometry)[(words) * (offset)])

// The last of `count` ascending words, `spacing` apart, that is at most `value`.
INLINE uint search(const GLOBAL uint *words, uint spacing, uint count, uint value) {
    uint low = 0u;
    for (uint rest = count; rest > 1u; rest -= rest / 2u) {
        uint middle = low + rest / 2u;
        low = words[spacing * middle] <= value ? middle : low;
    }
    return low;
}

// The instance that holds an item or a head, as `key` says.
INLINE Instance find_instance(Params params, Geometry geometry, uint key, uint value) {
    uint index = search(&geometry[4u * params.first_instance + key], sizeof(Instance) / 4u, params.instances, value);
    return ARRAY_AT(Instance, geometry, 4u, params.first_instance)[index];
}

INLINE BlockHeader load_header(Params params, Geometry geometry, uint block) {
    return ARRAY_AT(BlockHeader, geometry, 4u, params.first_header)[block];
}

INLINE Draw load_draw(Geometry geometry, BlockHeader header, uint index) {
    return ARRAY_AT(Draw, geometry, 4u, header.draws)[index];
}

INLINE Shape load_shape(Geometry geometry, BlockHeader header, uint index) {
    return ARRAY_AT(Shape, geometry, 4u, header.shapes)[index];
}

INLINE Brush load_brush(Geometry geometry, BlockHeader header, uint index) {
    return ARRAY_AT(Brush, geometry, 4u, header.brushes)[index];
}
