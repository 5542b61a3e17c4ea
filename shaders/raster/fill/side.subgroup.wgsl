// Sums the marks down a plane's left side, by shuffles between the threads of its rows.

#import raster/fill/mark
#import scan/subgroup

// The sum down to and with `row`. Every thread must call this together, for consecutive rows.
fn sum_side(row: u32) -> i32 {
    let side = &side_marks[row / TILE];
    let lane = (row % TILE) & ((1u << subgroup_bits()) - 1u);
    var sum = atomicLoad(&(*side)[row % TILE]);
    for (var distance = 1u; distance < TILE; distance *= 2u) {
        sum += select(0i, subgroupShuffleUp(sum, distance), lane >= distance);
    }
    // A narrow subgroup does not reach the top.
    for (var above = 0u; above < row % TILE - lane; above++) {
        sum += atomicLoad(&(*side)[above]);
    }
    return sum;
}
