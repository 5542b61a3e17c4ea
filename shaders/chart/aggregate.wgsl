// Adds each row's quantity to the totals of its cell: column 2, or a channel of its colour in a table.

#import chart/common/density
#import chart/common/totals

@group(0) @binding(5) var<storage> table: array<u32>;
@group(0) @binding(6) var<storage, read_write> totals: array<atomic<u32>>;

@compute @workgroup_size(THREADS)
fn main(
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
) {
    for (var row = first_block(group) + thread; row < params.columns.rows; row += stride(groups)) {
        let cell = cell_of(row);
        let value = load(2u, row);
        if cell == NO_CELL || !value.is_shown {
            continue;
        }
        var quantity = select(0.0, min(value.value, FULL_QUANTITY), value.value > 0.0);
        if params.colors != 0u {
            quantity = f32((table[min(u32(quantity), params.colors - 1u)] >> params.shift) & 0xffu) * (FULL_QUANTITY / 255.0);
        }
        atomicAdd(&totals[3u * cell], 1u);
        if AGGREGATE != MEAN {
            atomicMax(&totals[3u * cell + 1u], select(bitcast<u32>(quantity), ~bitcast<u32>(quantity), AGGREGATE == LEAST));
        } else if atomicAdd(&totals[3u * cell + 1u], u32(quantity)) > ~u32(quantity) {
            atomicAdd(&totals[3u * cell + 2u], 1u);
        }
    }
}
