// Sums across a subgroup. All of its threads must call these together.

#import scan/sums

fn subgroup_width() -> u32 {
    return subgroupAdd(1u);
}

fn subgroup_before(value: u32) -> u32 {
    if SCAN_FLOATS != 0u {
        return bitcast<u32>(subgroupExclusiveAdd(bitcast<f32>(value)));
    }
    return subgroupExclusiveAdd(value);
}

fn subgroup_total(value: u32) -> u32 {
    if SCAN_FLOATS != 0u {
        return bitcast<u32>(subgroupAdd(bitcast<f32>(value)));
    }
    return subgroupAdd(value);
}
