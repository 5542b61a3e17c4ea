// A workgroup for each row or column: running sums, from which a box of any width is one difference.

#import raster/filter/step
#import scan/workgroup

// Each thread sums this many texels by itself, to make fewer scans.
const RUN = 4i;

@compute @workgroup_size(THREADS)
fn main(@builtin(local_invocation_index) thread: u32, @builtin(workgroup_id) group: vec3u) {
    let axis = blur_axis();
    let length = dot(params.size, axis);
    let line = axis.yx * i32(group.x);
    var carried = vec4u();
    for (var block = 0i; block < length; block += RUN * i32(THREADS)) {
        let first = block + RUN * i32(thread);
        var own = vec4u();
        for (var along = first; along < first + RUN; along++) {
            own += load_levels(params.inputs.x, line + axis * along);
        }
        var sum = carried;
        for (var channel = 0u; channel < 4u; channel++) {
            let scanned = workgroup_scan(thread, own[channel]);
            sum[channel] += scanned.before;
            carried[channel] += scanned.total;
        }
        for (var along = first; along < min(first + RUN, length); along++) {
            sum += load_levels(params.inputs.x, line + axis * along);
            sums[texel_index(0u, line + axis * along)] = sum;
        }
    }
}
