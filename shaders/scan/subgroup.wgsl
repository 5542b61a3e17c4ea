// Where the device has no subgroups, each thread is a subgroup of its own.

fn subgroup_bits() -> u32 {
    return 0u;
}

fn subgroup_last(value: u32, width: u32) -> u32 {
    return value;
}

fn subgroup_before(value: u32) -> u32 {
    return 0u;
}
