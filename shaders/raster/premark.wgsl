// A workgroup for each part of a pair that is too long for one: marks its pieces, and puts the
// marks in their place for `cover` to add up.

#import raster/fill/long_pair

// Every thread must call this together.
fn mark_part(thread: u32, long_pair: LongPair) {
    let pair = pairs[long_pair.pair];
    let first = pair.first_piece + long_pair.part * PART;
    let pieces = select(PART, pair.first_piece + pair.pieces - first, long_pair.part + 1u == long_pair.parts);
    clear_planes(thread);
    workgroupBarrier();
    mark_all_areas(thread, first, pieces);
    mark_all_samples(thread, first, pieces);
    // The pieces have been read before any is overwritten.
    storageBarrier();
    workgroupBarrier();
    if thread < ROWS {
        save_row(thread, first);
    }
    workgroupBarrier();
}

@compute @workgroup_size(THREADS)
fn main(
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
) {
    let count = count_long_pairs(thread);
    for (var index = group.x; index < count; index += groups.x) {
        if long_pairs[index].parts > 0u {
            mark_part(thread, long_pairs[index]);
        }
    }
    if has_cut_loops_short() {
        atomicOr(&counters[FAULTS], LOOP_CUT_SHORT);
    }
}
