// Counts the rows that every column can show, and finds each column's limits over those rows.

#import chart/common/columns

struct Params {
    columns: Columns,
}

// The rows, then each column's greatest key, then each one's least with its bits flipped, so
// that all can start at zero.
const TOTALS = 9u;

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(5) var<storage, read_write> totals: array<atomic<u32>, TOTALS>;

var<workgroup> group_totals: array<atomic<u32>, TOTALS>;

@compute @workgroup_size(THREADS)
fn main(
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
) {
    if thread < TOTALS {
        atomicStore(&group_totals[thread], 0u);
    }
    workgroupBarrier();

    var rows = 0u;
    var greatest = vec4u();
    var least = ~vec4u();
    for (var row = first_block(group) + thread; row < params.columns.rows; row += stride(groups)) {
        let bits = vec4u(load_bits(0u, row), load_bits(1u, row), load_bits(2u, row), load_bits(3u, row));
        if is_shown(0u, bits.x) && is_shown(1u, bits.y) && is_shown(2u, bits.z) && is_shown(3u, bits.w) {
            let keys = vec4u(order_key(0u, bits.x), order_key(1u, bits.y), order_key(2u, bits.z), order_key(3u, bits.w));
            rows++;
            greatest = max(greatest, keys);
            least = min(least, keys);
        }
    }
    atomicAdd(&group_totals[0], rows);
    for (var column = 0u; column < 4u; column++) {
        atomicMax(&group_totals[1u + column], greatest[column]);
        atomicMax(&group_totals[5u + column], ~least[column]);
    }
    workgroupBarrier();

    if thread == 0u {
        atomicAdd(&totals[0], atomicLoad(&group_totals[0]));
    } else if thread < TOTALS {
        atomicMax(&totals[thread], atomicLoad(&group_totals[thread]));
    }
}
