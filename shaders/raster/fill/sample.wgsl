// Coverage by the winding at 16 points of each pixel, which is right also where contours overlap.
// Sums of marks are linear, so each word holds two samples' windings side by side.

#import raster/fill/mark

const SAMPLES = 16u;

// Every sample has a row and a column of the pixel to itself. A search chose the columns, so that
// the samples beside a straight edge at any angle come close to the area there.
// They are the digits of these two words, from the right.
const SAMPLE_COLUMNS = vec2u(0xb7d1936fu, 0xa04c8e52u);

fn sample_point(sample: u32) -> vec2i {
    let column = (select(SAMPLE_COLUMNS.x, SAMPLE_COLUMNS.y, sample >= 8u) >> (sample % 8u * 4u)) & 15u;
    return (vec2i(vec2u(column, sample)) * 2i + 1i) * (PIXEL / i32(2u * SAMPLES));
}

// What a winding of one at a sample adds to its word, in the plane `sample / 2`.
fn sample_unit(sample: u32) -> i32 {
    return 1i << (sample % 2u * 16u);
}
