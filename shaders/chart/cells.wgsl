// A thread for each pixel of a heat map: the mean colour of the cells under it.

#import chart/common/shade
#import chart/common/texel

// A pixel over more cells than this along an axis takes evenly spaced ones.
const MAX_SAMPLES = 64u;

struct Params {
    columns: Columns,
    colors: u32,
    missing: u32,
    // In pixels.
    size: vec2u,
    cells_across: u32,
    padding: u32,
    more_padding: vec2u,
}

@group(0) @binding(0) var<uniform> params: Params;
// The first cell and the number of cells under each column of pixels, then under each row.
@group(0) @binding(6) var<storage> spans: array<vec2u>;
@group(0) @binding(7) var<storage, read_write> texels: array<vec2u>;

@compute @workgroup_size(THREADS)
fn main(
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
) {
    let size = params.size;
    for (var pixel = first_block(group) + thread; pixel < size.x * size.y; pixel += stride(groups)) {
        let across = spans[pixel % size.x];
        let down = spans[size.x + pixel / size.x];
        let step = (vec2u(across.y, down.y) + MAX_SAMPLES - 1u) / MAX_SAMPLES;
        var sum = vec4f();
        var samples = 0.0;
        for (var y = down.x; y < down.x + down.y; y += step.y) {
            for (var x = across.x; x < across.x + across.y; x += step.x) {
                let color = shade(y * params.cells_across + x);
                sum += vec4f(color.rgb * color.a, color.a);
                samples += 1.0;
            }
        }
        let mean = sum / max(samples, 1.0);
        texels[pixel] = pack_texel(mean);
    }
}
