// Sums marks along rows by shuffles between the four threads that share a row.

#import raster/fill/mark

fn scan_rows(thread: u32, planes: u32) {}

// The running sums at four pixels in a row. The plane is left empty.
fn take_sums(plane: u32, pixel: vec2u) -> vec4i {
    var sums = take_marks(plane, pixel);
    sums += vec4i(0i, sums.xyz);
    sums += vec4i(0i, 0i, sums.xy);
    let previous = select(0i, subgroupShuffleUp(sums.w, 1u), pixel.x >= 4u);
    let earlier = select(0i, subgroupShuffleUp(sums.w + previous, 2u), pixel.x >= 8u);
    return sums + previous + earlier;
}
