// Sums across a subgroup. All of its threads must call these together.
//
// NVIDIA's Vulkan driver may not bring threads back together after only some of them took an early
// `return`. Barriers and these functions then go wrong, so what runs before them returns once.

#import scan/sums

// The base-2 logarithm of its width.
fn subgroup_bits() -> u32 {
    let lanes = countOneBits(subgroupBallot(true));
    return firstTrailingBit(lanes.x + lanes.y + lanes.z + lanes.w);
}

fn subgroup_last(value: u32, width: u32) -> u32 {
    return subgroupShuffle(value, width - 1u);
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
