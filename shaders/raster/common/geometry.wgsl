// Reading instances and the blocks that they place. All lie in one buffer, bound once for each
// width that it is read in, since a stage may have only eight bindings.

#import raster/common/records

@group(0) @binding(10) var<storage> geometry_words: array<u32>;
@group(0) @binding(11) var<storage> geometry_quads: array<vec4u>;

const INSTANCE_QUADS = 5u;
const HEADER_QUADS = 2u;
const DRAW_QUADS = 4u;
const BRUSH_QUADS = 4u;
const SERIES_QUADS = 6u;
// Where each record has the word that it is searched by.
const INSTANCE_FIRST_ITEM = 10u;
const INSTANCE_FIRST_HEAD = 11u;
const SERIES_FIRST_HEAD = 15u;

// The last of `count` ascending words, `spacing` apart from `first` on, that is at most `value`.
fn search(first: u32, spacing: u32, count: u32, value: u32) -> u32 {
    var low = 0u;
    for (var rest = count; rest > 1u; rest -= rest / 2u) {
        let middle = low + rest / 2u;
        low = select(low, middle, geometry_words[first + spacing * middle] <= value);
    }
    return low;
}

fn floats_at(quad: u32) -> vec4f {
    return bitcast<vec4f>(geometry_quads[quad]);
}

// The instance that holds an item or a head, as `key` says.
fn find_instance(key: u32, value: u32) -> Instance {
    let index = search(4u * params.first_instance + key, 4u * INSTANCE_QUADS, params.instances, value);
    let at = params.first_instance + INSTANCE_QUADS * index;
    let c = geometry_quads[at + 2u];
    let d = geometry_quads[at + 3u];
    let e = geometry_quads[at + 4u];
    return Instance(floats_at(at), floats_at(at + 1u), bitcast<vec2f>(c.xy), c.z, c.w, d.x, d.y, d.z, d.w, e.x, e.y, e.z, e.w);
}

fn load_header(block: u32) -> BlockHeader {
    let a = geometry_quads[params.first_header + HEADER_QUADS * block];
    let b = geometry_quads[params.first_header + HEADER_QUADS * block + 1u];
    return BlockHeader(a.x, a.y, a.z, a.w, b.x, b.y, b.z, b.w);
}

fn load_draw(header: BlockHeader, index: u32) -> Draw {
    let at = header.draws + DRAW_QUADS * index;
    let d = geometry_quads[at + 3u];
    return Draw(floats_at(at), floats_at(at + 1u), floats_at(at + 2u), d.x, d.y, bitcast<f32>(d.z), d.w);
}

fn load_shape(header: BlockHeader, index: u32) -> Shape {
    let a = geometry_quads[header.shapes + index];
    return Shape(bitcast<vec2f>(a.xy), a.z, a.w);
}

fn load_brush(header: BlockHeader, index: u32) -> Brush {
    let at = header.brushes + BRUSH_QUADS * index;
    let c = geometry_quads[at + 2u];
    let d = geometry_quads[at + 3u];
    return Brush(floats_at(at), floats_at(at + 1u), bitcast<vec2f>(c.xy), c.z, c.w, d.x, d.y, d.z, d.w);
}

fn first_series() -> u32 {
    return params.first_instance + INSTANCE_QUADS * params.instances;
}

fn load_series(index: u32) -> Series {
    let at = first_series() + SERIES_QUADS * index;
    let c = geometry_quads[at + 2u];
    let d = geometry_quads[at + 3u];
    let e = geometry_quads[at + 4u];
    let f = geometry_quads[at + 5u];
    return Series(
        floats_at(at), floats_at(at + 1u), bitcast<vec2f>(c.xy), bitcast<f32>(c.z), c.w,
        d.x, d.y, d.z, d.w, e.x, e.y, e.z, e.w, f.x, f.y, f.z, f.w,
    );
}
