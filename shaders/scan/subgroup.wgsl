// Where the device has no subgroups, each thread is a subgroup of its own.

fn subgroup_width() -> u32 {
    return 1u;
}

fn subgroup_before(value: u32) -> u32 {
    return 0u;
}

fn subgroup_total(value: u32) -> u32 {
    return value;
}
