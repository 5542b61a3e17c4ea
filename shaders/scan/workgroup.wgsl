// A prefix sum across a workgroup of THREADS threads, in workgroup memory alone.

#import scan/sums

// Each thread of the first stage sums this many values by itself.
const SCAN_RUN = 16u;

var<workgroup> scan_values: array<u32, THREADS>;
var<workgroup> scan_run_totals: array<u32, THREADS / SCAN_RUN>;

// Every thread must call this together.
fn workgroup_scan(thread: u32, value: u32) -> Sums {
    scan_values[thread] = value;
    workgroupBarrier();
    if thread < THREADS / SCAN_RUN {
        var sum = 0u;
        for (var i = thread * SCAN_RUN; i < (thread + 1u) * SCAN_RUN; i++) {
            let next = scan_add(sum, scan_values[i]);
            scan_values[i] = sum;
            sum = next;
        }
        scan_run_totals[thread] = sum;
    }
    workgroupBarrier();
    var sums = Sums(scan_values[thread], 0u);
    for (var run = 0u; run < THREADS / SCAN_RUN; run++) {
        let total = scan_run_totals[run];
        sums.before = scan_add(sums.before, select(0u, total, run < thread / SCAN_RUN));
        sums.total = scan_add(sums.total, total);
    }
    return sums;
}
