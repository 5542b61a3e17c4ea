// Finds the size of a field's longest vector, and counts the sizes by some of their leading bits.
// Floats that are not negative sort as their bits do.

#import chart/common/vector

const DIGITS = 32u;

// `src/chart/geometry/arrows.rs` explains the fields.
struct SizeParams {
    columns: Columns,
    shift: u32,
    first_digit: u32,
    padding: vec2u,
}

@group(0) @binding(0) var<uniform> params: SizeParams;
// The count of each digit, and then the longest.
@group(0) @binding(5) var<storage, read_write> totals: array<atomic<u32>>;

var<workgroup> group_totals: array<atomic<u32>, DIGITS + 1u>;

@compute @workgroup_size(THREADS)
fn main(
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
) {
    if thread <= DIGITS {
        atomicStore(&group_totals[thread], 0u);
    }
    workgroupBarrier();
    var longest = 0u;
    for (var row = first_block(group) + thread; row < params.columns.rows; row += stride(groups)) {
        let vector = load_vector(row);
        let bits = select(0u, bitcast<u32>(vector.size), vector.is_shown);
        let digit = (bits >> params.shift) - params.first_digit;
        longest = max(longest, bits);
        if bits != 0u && digit < DIGITS {
            atomicAdd(&group_totals[digit], 1u);
        }
    }
    atomicMax(&group_totals[DIGITS], longest);
    workgroupBarrier();
    if thread < DIGITS {
        atomicAdd(&totals[thread], atomicLoad(&group_totals[thread]));
    } else if thread == DIGITS {
        atomicMax(&totals[thread], atomicLoad(&group_totals[thread]));
    }
}
