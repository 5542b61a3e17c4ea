// A thread for each texel: the average by area of the pixels under it. The file that imports this
// defines `pixel_at`, and `src/raster/import/gpu.rs` explains the parameters.

#import bitmap/half

const THREADS = 256u;

struct Params {
    from_size: vec2u,
    to_size: vec2u,
    whole: vec2u,
    shortfall: vec2f,
    from_rows: vec2u,
    to_rows: vec2u,
    first_sample: u32,
    first_word: u32,
    is_straight: u32,
    is_srgb: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read_write> texels: array<u32>;

// Premultiplied and within range. NaN counts as zero.
fn color_at(at: vec2i) -> vec4f {
    let least = vec2i(0i, i32(params.from_rows.x));
    let pixel = pixel_at(vec2u(clamp(at, least, vec2i(vec2u(params.from_size.x, params.from_rows.y)) - 1i)));
    let color = saturate(select(pixel, vec4f(), is_nan(pixel)));
    return select(min(color, color.aaaa), vec4f(color.rgb * color.a, color.a), params.is_straight != 0u);
}

fn average(texel: vec2u) -> vec4f {
    let base = vec2i(texel * params.whole);
    let start = -vec2f(texel) * params.shortfall;
    let end = start + (vec2f(params.whole) - params.shortfall);
    let first = vec2i(floor(start));
    let past = vec2i(ceil(end));
    var sum = vec4f();
    var total = 0.0;
    for (var y = first.y; y < past.y; y++) {
        for (var x = first.x; x < past.x; x++) {
            let corner = vec2f(vec2i(x, y));
            let overlap = min(end, corner + 1.0) - max(start, corner);
            sum += color_at(base + vec2i(x, y)) * (overlap.x * overlap.y);
            total += overlap.x * overlap.y;
        }
    }
    return sum / total;
}

fn write_texels(thread: u32, threads: u32) {
    let width = params.to_size.x;
    for (var index = params.to_rows.x * width + thread; index < params.to_rows.y * width; index += threads) {
        let levels = vec4u(saturate(average(vec2u(index % width, index / width))) * 65535.0 + 0.5);
        texels[params.first_word + 2u * index] = levels.r | (levels.g << 16u);
        texels[params.first_word + 2u * index + 1u] = levels.b | (levels.a << 16u);
    }
}
