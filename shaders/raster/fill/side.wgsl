// Sums the marks down a plane's left side, in workgroup memory alone.

#import raster/fill/mark

// The sum down to and with `row`.
fn sum_side(row: u32) -> i32 {
    var sum = 0i;
    for (var above = 0u; above < TILE; above++) {
        sum += select(0i, atomicLoad(&side_marks[row / TILE][above]), above <= row % TILE);
    }
    return sum;
}
