// Writing one thread's run of vertices. The first goes to a slot that is known beforehand, its
// head, so the thread that writes the run before it can link there without waiting.

#import raster/common/allocate

// Each is a Vertex.
@group(0) @binding(2) var<storage, read_write> vertices: array<Record>;

struct VertexWriter {
    // Points are given in pixels from here.
    origin: vec2i,
    item: u32,
    // The newest vertex, held back until its successor is known.
    slot: u32,
    point: vec2i,
    // The next slot to take, or NONE if the buffer was full.
    free: u32,
}

var<private> writer: VertexWriter;

fn spare_vertices() -> u32 {
    return arrayLength(&vertices) - params.heads;
}

// Turns what `allocate` returns into a slot: the heads come first in the buffer.
fn after_heads(allocation: u32) -> u32 {
    return select(params.heads + allocation, NONE, allocation == NONE);
}

fn vertex_point(offset: vec2f) -> vec2i {
    return writer.origin + vec2i(round(offset * f32(PIXEL)));
}

fn begin_vertices(slot: u32, free: u32, item: u32, origin: vec2i, offset: vec2f) {
    writer = VertexWriter(origin, item, slot, origin, free);
    writer.point = vertex_point(offset);
}

fn end_vertices(next: u32) {
    vertices[writer.slot] = Record(bitcast<vec2u>(writer.point), next, writer.item);
}

fn add_vertex(offset: vec2f) {
    if writer.free != NONE {
        end_vertices(writer.free);
        writer.slot = writer.free;
        writer.point = vertex_point(offset);
        writer.free++;
    }
}
