// Counts each value into its bin. Keys are compared as integers, so no rounding moves a value
// over an edge.

#import chart/common/columns

const MAX_BINS = 4096u;

struct Params {
    columns: Columns,
    bins: u32,
    // The greatest key in the last bin.
    last_key: u32,
    padding: vec2u,
}

@group(0) @binding(0) var<uniform> params: Params;
// The least key in each bin.
@group(0) @binding(5) var<storage> starts: array<u32>;
@group(0) @binding(6) var<storage, read_write> counts: array<atomic<u32>>;

var<workgroup> group_counts: array<atomic<u32>, MAX_BINS>;

fn find_bin(key: u32) -> u32 {
    var low = 0u;
    for (var high = params.bins; high - low > 1u;) {
        let middle = (low + high) / 2u;
        if starts[middle] <= key { low = middle; } else { high = middle; }
    }
    return low;
}

@compute @workgroup_size(THREADS)
fn main(
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
) {
    for (var bin = thread; bin < params.bins; bin += THREADS) {
        atomicStore(&group_counts[bin], 0u);
    }
    workgroupBarrier();
    for (var row = first_block(group) + thread; row < params.columns.rows; row += stride(groups)) {
        let bits = load_bits(0u, row);
        let key = order_key(0u, bits);
        if is_shown(0u, bits) && key >= starts[0] && key <= params.last_key {
            atomicAdd(&group_counts[find_bin(key)], 1u);
        }
    }
    workgroupBarrier();
    for (var bin = thread; bin < params.bins; bin += THREADS) {
        let count = atomicLoad(&group_counts[bin]);
        if count > 0u {
            atomicAdd(&counts[bin], count);
        }
    }
}
