// Runs of neighbouring threads with equal keys. Neighbouring edges mostly lie in one tile, and
// atomics on one word are serialised, so it pays to let the first of a run act for the rest.
// Every thread must call these together. Their barriers bring back threads that have diverged.

#import scan/subgroup

struct Run {
    // This thread's place in it.
    rank: u32,
    length: u32,
}

// A run ends with its subgroup, and with each word of a ballot.
fn run_of(thread: u32, key: u32) -> Run {
    workgroupBarrier();
    let width = 1u << subgroup_bits();
    let lane = thread & (width - 1u);
    let bit = lane % 32u;
    let starts = subgroupBallot(subgroupShuffleUp(key, 1u) != key)[lane / 32u] | 1u;
    let rank = countLeadingZeros(starts << (31u - bit));
    let ends = (starts >> 1u) | (1u << (min(width, 32u) - 1u));
    return Run(rank, rank + 1u + countTrailingZeros(ends >> bit));
}

fn from_first_of(run: Run, thread: u32, value: u32) -> u32 {
    workgroupBarrier();
    return subgroupShuffle(value, (thread & ((1u << subgroup_bits()) - 1u)) - run.rank);
}
