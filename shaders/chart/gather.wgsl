// A thread for each 32 rows of a line: writes the positions of those that `decimate` kept.

#import chart/common/columns

struct Params {
    columns: Columns,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(5) var<storage> is_kept: array<u32>;
// For each word of `is_kept`, the bits that are set up to its end.
@group(0) @binding(6) var<storage> ends: array<u32>;
@group(0) @binding(7) var<storage, read_write> positions: array<vec2u>;

@compute @workgroup_size(THREADS)
fn main(
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
) {
    for (var own = first_block(group) + thread; 32u * own < params.columns.rows; own += stride(groups)) {
        let word = params.columns.first_row / 32u + own;
        for (var rest = is_kept[word]; rest != 0u; rest &= rest - 1u) {
            let row = 32u * own + firstTrailingBit(rest);
            positions[ends[word] - countOneBits(rest)] = position_bits(load_position(row));
        }
    }
}
