// Coverage by the winding at 16 points of each pixel, which is right also where contours overlap.
// Sums of marks are linear, so each word holds two samples' windings side by side.

#import raster/fill/mark

const SAMPLES = 16u;

// Every sample has a row and a column of the pixel to itself. A search chose the columns, so that
// the samples beside a straight edge at any angle come close to the area there.
const SAMPLE_COLUMNS = array(15i, 6i, 3i, 9i, 1i, 13i, 7i, 11i, 2i, 5i, 14i, 8i, 12i, 4i, 0i, 10i);

fn sample_point(sample: u32) -> vec2i {
    return (vec2i(SAMPLE_COLUMNS[sample], i32(sample)) * 2i + 1i) * (PIXEL / i32(2u * SAMPLES));
}

fn mark_sample(ends: vec2u, sample: u32, point: vec2i) {
    mark_points(sample / 2u, ends, point, 1i << (sample % 2u * 16u), Team(0i, 1i));
}
