// A thread for each point: sets its weight.

#import mesh/common/span

struct SelectParams {
    first: u32,
    end: u32,
    weight: f32,
}

@group(0) @binding(0) var<uniform> params: SelectParams;
@group(0) @binding(1) var<storage, read_write> points: array<vec4f>;

@compute @workgroup_size(THREADS)
fn main(thread: Thread) {
    let index = element(thread);
    if index < params.end {
        points[index].w = params.weight;
    }
}
