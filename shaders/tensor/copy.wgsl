// A thread for each element: from a view of four axes into row-major order, as another type.

#import raster/common/grid
#import tensor/input
#import tensor/output

// In elements. Negative strides wrap around.
struct CopyParams {
    shape: vec4u,
    strides: vec4u,
    input_first: u32,
    output_first: u32,
    count: u32,
    padding: u32,
}

@group(0) @binding(0) var<uniform> params: CopyParams;

fn convert(bits: vec2u) -> vec2u {
    if INPUT == OUTPUT {
        return bits;
    }
    if is_float(INPUT) || is_float(OUTPUT) {
        return from_float(to_float(bits, INPUT), OUTPUT);
    }
    return select(widen(bits, INPUT), vec2(u32(any(bits != vec2u())), 0u), OUTPUT == BOOL);
}

@compute @workgroup_size(THREADS)
fn main(
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
) {
    let shape = params.shape;
    for (var position = first_block(group) + thread; position < params.count; position += stride(groups)) {
        let row = position / shape.w;
        let plane = row / shape.z;
        let offsets = vec4(plane / shape.y, plane % shape.y, row % shape.z, position % shape.w) * params.strides;
        let bits = load_input(params.input_first + offsets.x + offsets.y + offsets.z + offsets.w);
        store_output(params.output_first + position, convert(bits));
    }
}
