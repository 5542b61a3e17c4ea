// Mesa's lavapipe gives a thread 65,535 iterations in all, and from then on ends each loop after one.

#import raster/common/records

fn has_cut_loops_short() -> bool {
    var turns = 0u;
    // No compiler knows that the high bit is clear.
    for (var rest = 2u + (params.items >> 31u); rest > 0u; rest--) {
        turns++;
    }
    return turns < 2u;
}
