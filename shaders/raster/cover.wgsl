// A workgroup for each long pair, in the modes that take samples: works out the coverage that
// `fill` would, with the pieces shared among its threads, and puts it in their place.

#import raster/fill/long_pair
#import raster/fill/side

// Replaces the marks of some rows by their running sums. Every thread must call this together.
fn sum_rows(thread: u32, first_row: u32, rows: u32) {
    let row = first_row + thread % rows;
    let side = sum_side(row);
    if thread < rows {
        let sums = sum_row(row, side);
        store_words(row, quad(0u), sums[0]);
        store_words(row, quad(1u), sums[1]);
        store_words(row, quad(2u), sums[2]);
        store_words(row, quad(3u), sums[3]);
    }
}

fn sums_at(plane: u32, pixel: vec2u) -> vec4i {
    return load_words(plane * TILE + pixel.y, pixel.x + SPACING * quad(0u));
}

fn note_areas(areas: vec4i) {
    note_sums(0u, vec2i(min(min(areas.x, areas.y), min(areas.z, areas.w)), max(max(areas.x, areas.y), max(areas.z, areas.w))));
}

fn needs_samples() -> bool {
    return IS_SAMPLED != 0u || atomicLoad(&evidence[0]) == OVERLAP;
}

fn coverage_at(pixel: vec2u, winding: i32, style: u32) -> vec4f {
    var inside = vec4f();
    var windings = vec4i();
    for (var plane = 0u; plane < AREAS; plane++) {
        let both = sums_at(plane, pixel);
        let low = (both << vec4u(16u)) >> vec4u(16u);
        let high = (both - low) >> vec4u(16u);
        inside += apply_rule((low + winding) * FULL, style) + apply_rule((high + winding) * FULL, style);
        windings += low + high + 2i * winding;
    }
    if IS_SAMPLED != 0u {
        return inside * (1.0 / f32(SAMPLES));
    }
    let area = apply_rule(sums_at(AREAS, pixel) + winding * FULL, style);
    return select(area, mended(area, inside, windings, style), needs_samples());
}

// Every thread must call this together.
fn cover(thread: u32, long_pair: LongPair) {
    let pair = pairs[long_pair.pair];
    let has_pixels = thread < TILE * SPACING;
    let unmarked = select(0u, pair.pieces, long_pair.parts == 0u);
    clear_planes(thread);
    workgroupBarrier();
    mark_all_areas(thread, pair.first_piece, unmarked);
    for (var part = 0u; part < select(0u, long_pair.parts, thread < ROWS); part++) {
        add_saved_row(thread, pair.first_piece + part * PART);
    }
    workgroupBarrier();
    sum_rows(thread, AREAS * TILE, TILE);
    workgroupBarrier();
    if has_pixels {
        note_areas(sums_at(AREAS, pixel_of(thread)) + pair.winding * FULL);
    }
    workgroupBarrier();
    if needs_samples() {
        mark_all_samples(thread, pair.first_piece, unmarked);
    }
    // The pieces have been read before any is overwritten.
    storageBarrier();
    workgroupBarrier();
    sum_rows(thread, 0u, AREAS * TILE);
    workgroupBarrier();
    if has_pixels {
        let bits = bitcast<vec4u>(coverage_at(pixel_of(thread), pair.winding, long_pair.style));
        sorted_pieces[pair.first_piece + 2u * thread] = bits.xy;
        sorted_pieces[pair.first_piece + 2u * thread + 1u] = bits.zw;
    }
    if thread == 0u {
        pairs[long_pair.pair] = Pair(pair.first_piece, 0u, 0i, COVERED);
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
        if long_pairs[index].part == 0u {
            cover(thread, long_pairs[index]);
        }
    }
    if has_cut_loops_short() {
        atomicOr(&counters[FAULTS], LOOP_CUT_SHORT);
    }
}
