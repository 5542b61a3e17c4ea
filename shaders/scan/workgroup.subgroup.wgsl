// A prefix sum across a workgroup of THREADS threads, by subgroups of any width from 4 up.

#import scan/subgroup

var<workgroup> scan_subgroup_totals: array<u32, THREADS / 4u>;

// Every thread must call this together.
fn workgroup_scan(thread: u32, value: u32) -> Sums {
    // An earlier call may still be reading the totals, and the caller's threads may have diverged.
    workgroupBarrier();
    let bits = subgroup_bits();
    let width = 1u << bits;
    let subgroup = thread >> bits;
    let lane = thread & (width - 1u);
    let before = subgroup_before(value);
    if lane == width - 1u {
        scan_subgroup_totals[subgroup] = scan_add(before, value);
    }
    workgroupBarrier();
    var earlier = 0u;
    var all = 0u;
    for (var other = lane; other < (THREADS >> bits); other += width) {
        let total = scan_subgroup_totals[other];
        earlier = scan_add(earlier, select(0u, total, other < subgroup));
        all = scan_add(all, total);
    }
    return Sums(scan_add(subgroup_total(earlier), before), subgroup_total(all));
}
