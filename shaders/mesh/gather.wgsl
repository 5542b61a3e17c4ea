// A thread for each index: looks it up in a table.

#import mesh/common/params

@group(0) @binding(1) var<storage> indices: array<u32>;
@group(0) @binding(2) var<storage> table: array<u32>;
@group(0) @binding(3) var<storage, read_write> gathered: array<u32>;

@compute @workgroup_size(THREADS)
fn main(thread: Thread) {
    let at = element(thread);
    if at >= params.end {
        return;
    }
    gathered[at] = table[indices[at]];
}
