// Lays a list of items over a caller's image. A workgroup finds those that touch its block of pixels,
// and each thread paints its own pixel with them. `src/canvas/composite.rs` explains the items.

#import tensor/input
#import tensor/output

const THREADS = 256u;
const BLOCK_WIDTH = 32u;
const BLOCK_HEIGHT = 8u;

const OVERLAY = 0u;
const OUTLINE = 1u;
const LABEL = 2u;

struct Item {
    color: vec4f,
    place: vec2u,
    source: vec2u,
    size: vec2u,
    kind: u32,
    ink: f32,
}

struct CompositeParams {
    // Along x, y and the channels, in elements. Negative ones wrap around.
    strides: vec4u,
    // The part of the canvas, whose first element is `output_first`.
    origin: vec2u,
    size: vec2u,
    canvas_size: vec2f,
    output_first: u32,
    channels: u32,
    items: u32,
    input_width: u32,
    white: f32,
    line_width: f32,
}

@group(0) @binding(0) var<uniform> params: CompositeParams;
@group(0) @binding(3) var<storage> items: array<Item>;
@group(0) @binding(4) var<storage> corners: array<vec4u>;

// For the items that the threads looked at last: their bounds, and a bit for each that touches the block.
var<workgroup> all_bounds: array<vec4f, THREADS>;
var<workgroup> touching: array<atomic<u32>, THREADS / 32u>;

// Left, top, right and bottom. They are zero if it is not drawn.
fn bounds_of(item: Item) -> vec4f {
    let size = vec2f(item.size);
    var at = vec2f(item.place);
    if item.kind != OVERLAY {
        let bits = corners[item.place.x];
        let given = bitcast<vec4f>(bits);
        let low = min(given.xy, given.zw);
        let high = max(given.xy, given.zw);
        if any((bits & vec4(INFINITY)) == vec4(INFINITY)) || any(high <= vec2f()) || any(low >= params.canvas_size) {
            return vec4f();
        }
        if item.kind == OUTLINE {
            return vec4(low, high);
        }
        at = round(low);
        at = max(vec2(min(at.x, params.canvas_size.x - size.x), at.y - select(0.0, size.y, at.y >= size.y)), vec2f());
    }
    return vec4(at, at + size);
}

fn coverage(bounds: vec4f, inset: f32, pixel: vec2f) -> f32 {
    let sides = max(min(bounds.zw - inset, pixel + 1.0) - max(bounds.xy + inset, pixel), vec2f());
    return sides.x * sides.y;
}

fn over(top: vec4f, bottom: vec4f) -> vec4f {
    return top + bottom * (1.0 - top.a);
}

fn load_texel(at: vec2u) -> vec4f {
    let index = at.y * params.input_width + at.x;
    if INPUT == U8 {
        return unpack4x8unorm(input[index]);
    }
    return bitcast<vec4f>(vec4(input[4u * index], input[4u * index + 1u], input[4u * index + 2u], input[4u * index + 3u]));
}

fn paint_of(item: Item, bounds: vec4f, pixel: vec2f) -> vec4f {
    let outer = coverage(bounds, 0.0, pixel);
    if item.kind == OUTLINE || outer == 0.0 {
        return item.color * (outer - coverage(bounds, params.line_width, pixel));
    }
    return over(load_texel(item.source + vec2u(pixel - bounds.xy)) * vec4(vec3(item.ink), 1.0), item.color);
}

// What is hidden may be NaN.
fn load_beneath(index: u32, alpha: f32) -> f32 {
    return select(0.0, to_float(load_output(index), OUTPUT), alpha < 1.0);
}

fn blend(paint: vec4f, first: u32) {
    var kept = 1.0 - paint.a;
    var total = 1.0;
    if params.channels % 2u == 0u {
        let index = first + (params.channels - 1u) * params.strides.z;
        kept *= saturate(load_beneath(index, paint.a) / params.white);
        total = paint.a + kept;
        store_output(index, from_float(total * params.white, OUTPUT));
    }
    let is_grey = params.channels < 3u;
    let colors = select(paint.rgb, vec3(dot(paint.rgb, vec3(0.30, 0.59, 0.11))), is_grey);
    for (var channel = 0u; channel < select(3u, 1u, is_grey); channel++) {
        let index = first + channel * params.strides.z;
        store_output(index, from_float((colors[channel] * params.white + load_beneath(index, paint.a) * kept) / total, OUTPUT));
    }
}

@compute @workgroup_size(THREADS)
fn main(@builtin(local_invocation_index) thread: u32, @builtin(workgroup_id) group: vec3u) {
    let blocks_across = (params.size.x + BLOCK_WIDTH - 1u) / BLOCK_WIDTH;
    let block = vec2(group.x % blocks_across * BLOCK_WIDTH, group.x / blocks_across * BLOCK_HEIGHT);
    let at = block + vec2(thread % BLOCK_WIDTH, thread / BLOCK_WIDTH);
    let low = vec2f(params.origin + block);
    let high = low + vec2f(vec2(BLOCK_WIDTH, BLOCK_HEIGHT));

    var paint = vec4f();
    for (var first = 0u; first < params.items; first += THREADS) {
        if thread < THREADS / 32u {
            atomicStore(&touching[thread], 0u);
        }
        workgroupBarrier();
        if first + thread < params.items {
            let item = items[first + thread];
            let bounds = bounds_of(item);
            let is_in_hole = all(bounds.xy + params.line_width <= low) && all(bounds.zw - params.line_width >= high);
            if all(bounds.xy < high) && all(bounds.zw > low) && !(item.kind == OUTLINE && is_in_hole) {
                all_bounds[thread] = bounds;
                atomicOr(&touching[thread / 32u], 1u << (thread & 31u));
            }
        }
        workgroupBarrier();
        for (var word = 0u; word < THREADS / 32u; word++) {
            for (var bits = atomicLoad(&touching[word]); bits != 0u; bits &= bits - 1u) {
                let own = 32u * word + firstTrailingBit(bits);
                paint = over(paint_of(items[first + own], all_bounds[own], vec2f(params.origin + at)), paint);
            }
        }
        workgroupBarrier();
    }
    if paint.a > 0.0 && all(at < params.size) {
        blend(paint, params.output_first + at.x * params.strides.x + at.y * params.strides.y);
    }
}
