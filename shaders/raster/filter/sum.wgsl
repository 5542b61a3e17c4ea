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
        let red = workgroup_scan(thread, own.r);
        let green = workgroup_scan(thread, own.g);
        let blue = workgroup_scan(thread, own.b);
        let alpha = workgroup_scan(thread, own.a);
        var sum = carried + vec4u(red.before, green.before, blue.before, alpha.before);
        carried += vec4u(red.total, green.total, blue.total, alpha.total);
        for (var along = first; along < min(first + RUN, length); along++) {
            sum += load_levels(params.inputs.x, line + axis * along);
            sums[texel_index(0u, line + axis * along)] = sum;
        }
    }
}
