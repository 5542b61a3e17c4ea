// The counters, for stages that only read them.

#import raster/common/grid
#import raster/common/work

@group(0) @binding(1) var<storage> counters: array<u32, 2u * COUNTERS>;

// How much of a buffer is in use, or zero once a stage has failed.
fn total(counter: u32) -> u32 {
    return select(0u, counters[counter], counters[FAULTS] == 0u);
}
