// A thread for each four words: zeroes them.

#import mesh/common/params

@group(0) @binding(1) var<storage, read_write> cleared: array<vec4u>;

@compute @workgroup_size(THREADS)
fn main(thread: Thread) {
    let quad = element(thread);
    if quad < params.end {
        cleared[quad] = vec4u();
    }
}
