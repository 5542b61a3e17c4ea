// One thread: stores for the host how many half-edges and edges are split.

#import mesh/common/params
#import mesh/common/totals

@group(0) @binding(1) var<storage> splits_before: array<u32>;
@group(0) @binding(2) var<storage> owners_before: array<u32>;

@compute @workgroup_size(1)
fn main() {
    totals.splits = splits_before[params.half_edges];
    totals.owners = owners_before[params.half_edges];
}
