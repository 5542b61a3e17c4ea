#import bitmap/resize/direct
#import bitmap/resize/integer

@compute @workgroup_size(THREADS)
fn main(@builtin(local_invocation_index) thread: u32, @builtin(workgroup_id) group: vec3u) {
    resize_directly(thread, group.x);
}
