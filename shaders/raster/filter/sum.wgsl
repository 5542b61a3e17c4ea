// A workgroup for a row or column at a time, in the jobs that are at a wide box: prefix sums, from
// which a box of any width is one difference.

#import raster/filter/step
#import scan/workgroup

// Each thread sums this many texels by itself, to make fewer scans.
const RUN = 4i;

@compute @workgroup_size(THREADS)
fn main(@builtin(local_invocation_index) thread: u32, @builtin(workgroup_id) group: vec3u) {
    let job = job_of(group.x);
    let current = steps[job.first_step + params.step_index];
    let operand = current.operands[0];
    let axis = blur_axis(current.mode);
    let length = dot(job.size, axis);
    let lines = select(0i, dot(job.size, axis.yx), current.op == WIDE_BOX);
    for (var line = i32(group.x - job.first_group); line < lines; line += i32(job.groups)) {
        let start = axis.yx * line;
        var carried = vec4u();
        for (var block = 0i; block < length; block += RUN * i32(THREADS)) {
            let first = block + RUN * i32(thread);
            var own = vec4u();
            for (var along = first; along < first + RUN; along++) {
                own += load_levels(job, operand, start + axis * along);
            }
            let red = workgroup_scan(thread, own.r);
            let green = workgroup_scan(thread, own.g);
            let blue = workgroup_scan(thread, own.b);
            let alpha = workgroup_scan(thread, own.a);
            var sum = carried + vec4u(red.before, green.before, blue.before, alpha.before);
            carried += vec4u(red.total, green.total, blue.total, alpha.total);
            for (var along = first; along < min(first + RUN, length); along++) {
                sum += load_levels(job, operand, start + axis * along);
                sums[job.first_sum + texel_index(job, start + axis * along)] = sum;
            }
        }
    }
}
