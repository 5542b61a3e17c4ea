// The last launch of each compute pass. A pass that the driver cuts short leaves the serial number
// behind the host's own count.

@group(0) @binding(1) var<storage, read_write> serial: u32;

@compute @workgroup_size(1)
fn main() {
    serial += 1u;
}
