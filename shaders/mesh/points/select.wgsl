// Sets each point's weight.

#import mesh/points/four

struct SelectParams {
    first: u32,
    end: u32,
    weight: f32,
}

@group(0) @binding(0) var<uniform> params: SelectParams;
@group(0) @binding(1) var<storage, read_write> points: array<vec4f>;

@compute @workgroup_size(THREADS)
fn main(thread: Thread) {
    let at = four_points(thread);
    for (var which = 0u; which < 4u; which++) {
        if at[which] < params.end {
            points[at[which]].w = params.weight;
        }
    }
}
