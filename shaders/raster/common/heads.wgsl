// The heads after those of the instances belong to the series, in order.

#import raster/common/series

fn series_of_head(head: u32) -> Series {
    let first = 4u * first_series() + SERIES_FIRST_HEAD;
    return load_series(search(first, 4u * SERIES_QUADS, params.series, head - params.segments));
}

fn head_in_series(head: u32, run: Series) -> u32 {
    return head - params.segments - run.first_head;
}
