// Writing one thread's run of vertices. The first goes to a slot that is known beforehand, its
// head, so the thread that writes the run before it can link there without waiting.

#include "raster/common/allocate.h"

typedef struct {
    GLOBAL Vertex *vertices;
    // What lies after the heads, which come first in the buffer.
    Heap spares;
    uint heads;
    // Points are given in pixels from here.
    int2 origin;
    uint item;
    // The newest vertex, held back until its successor is known.
    uint slot;
    int2 point;
    // The next slot to take, or NONE if the buffer was full.
    uint free_slot;
} VertexWriter;

// Fixed point wraps only where nothing shows, and then must not be undefined.
INLINE int2 displaced(int2 origin, float2 steps) {
    return as_int2(as_uint2(origin) + as_uint2(convert_int2_sat(rint(steps))));
}

INLINE void hold_vertex(VertexWriter *writer, uint slot, float2 offset) {
    writer->slot = slot;
    writer->point = displaced(writer->origin, offset * (float)PIXEL);
}

INLINE void end_vertices(const VertexWriter *writer, uint next) {
    Vertex vertex = {writer->point, next, writer->item};
    writer->vertices[writer->slot] = vertex;
}

INLINE void add_vertex(VertexWriter *writer, float2 offset) {
    if (writer->free_slot != NONE) {
        end_vertices(writer, writer->free_slot);
        hold_vertex(writer, writer->free_slot++, offset);
    }
}

// Sends the next `count` vertices to slots that were not planned for.
INLINE void begin_detour(VertexWriter *writer, uint count) {
    uint first = allocate(writer->spares, count);
    writer->free_slot = first == NONE ? NONE : writer->heads + first;
}
