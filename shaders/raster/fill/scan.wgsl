// Sums marks along rows in workgroup memory alone: a thread for each row of each plane.

#import raster/fill/mark

// Readies the first `planes` planes for `take_sums`. Every thread must call this together.
fn scan_rows(thread: u32, planes: u32) {
    for (var row = thread; row < planes * TILE; row += THREADS) {
        var sum = 0i;
        for (var x = 0u; x < TILE; x++) {
            let index = mark_index(row / TILE, x, row % TILE);
            sum += atomicLoad(&marks[index]);
            atomicStore(&marks[index], sum);
        }
    }
    workgroupBarrier();
}

// The running sums at four pixels in a row. The plane is left empty.
fn take_sums(plane: u32, pixel: vec2u) -> vec4i {
    return take_marks(plane, pixel);
}
