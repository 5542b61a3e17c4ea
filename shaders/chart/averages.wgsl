// A thread for each cell of a density: the value that its totals stand for, or NaN.

#import chart/common/totals
#import raster/common/grid

struct AverageParams {
    cells: u32,
    // The values of no quantity, and from there to a full one.
    low: f32,
    span: f32,
}

@group(0) @binding(0) var<uniform> params: AverageParams;
@group(0) @binding(1) var<storage> totals: array<u32>;
@group(0) @binding(2) var<storage, read_write> values: array<u32>;

@compute @workgroup_size(THREADS)
fn main(
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
) {
    for (var cell = first_block(group) + thread; cell < params.cells; cell += stride(groups)) {
        let count = totals[3u * cell];
        let word = totals[3u * cell + 1u];
        var quantity = bitcast<f32>(select(word, ~word, AGGREGATE == LEAST));
        if AGGREGATE == MEAN {
            quantity = (f32(totals[3u * cell + 2u]) * 4294967296.0 + f32(word)) / f32(max(count, 1u));
        }
        values[cell] = select(0x7fc00000u, bitcast<u32>(params.low + params.span * (quantity / FULL_QUANTITY)), count > 0u);
    }
}
