// The heads after those of the scene's own segments belong to its series, in order.

#import raster/common/series

fn series_of_head(head: u32) -> Series {
    var low = 0u;
    for (var high = params.series; high - low > 1u;) {
        let middle = (low + high) / 2u;
        if series[middle].first_head <= head - params.segments { low = middle; } else { high = middle; }
    }
    return series[low];
}

fn head_in_series(head: u32, run: Series) -> u32 {
    return head - params.segments - run.first_head;
}
