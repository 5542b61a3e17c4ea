// A workgroup for each long pair, in the modes that take samples: works out the coverage that
// `fill` would, with the pieces shared among its threads, and puts it in their place.

#include "raster/fill/long_pair.h"

#define TILE_QUADS (TILE * TILE / 4u)

// Replaces the marks of `count` planes by their running sums. Every thread must call this together.
INLINE void sum_rows(LOCAL Plane *planes, uint count) {
    LOCAL Plane *plane = &planes[thread_index() / TILE % count];
    uint row = thread_index() % TILE, sum = sum_side(plane, row);
    if (thread_index() < count * TILE) {
        LOCAL uint *words = (LOCAL uint *)plane->rows[row];
        UNROLL for (uint x = 0u; x < TILE; x++) {
            words[x] = sum += words[x];
        }
    }
}

// Those of the thread's four pixels.
INLINE uint4 sums_in(const LOCAL Plane *plane) {
    return plane->rows[thread_index() / 4u][thread_index() % 4u];
}

INLINE uint4 areas_in(const LOCAL CoverStorage *storage, int winding) {
    return sums_in(&storage->planes[AREAS]) + (uint)winding * FULL;
}

INLINE float4 coverage_of(const LOCAL CoverStorage *storage, int winding, uint style) {
    float4 inside = float4_of(0.0f);
    uint4 windings = make_uint4(0u, 0u, 0u, 0u);
    for (uint plane = 0u; plane < AREAS; plane++) {
        uint4 both = sums_in(&storage->planes[plane]);
        uint4 low = as_uint4(as_int4(both << 16u) >> 16), high = as_uint4(as_int4(both - low) >> 16);
        inside += covered((low + (uint)winding) * (uint)FULL, style) + covered((high + (uint)winding) * (uint)FULL, style);
        windings += low + high + 2u * (uint)winding;
    }
    if (IS_SAMPLED) {
        return inside * (1.0f / SAMPLES);
    }
    float4 area = covered(areas_in(storage, winding), style);
    return storage->evidence == OVERLAP ? mended(area, inside, windings, style) : area;
}

KERNEL(THREADS)(Params params, const GLOBAL uint *restrict counters, const GLOBAL LongPair *restrict long_pairs,
                GLOBAL Pair *pairs, GLOBAL uint2 *sorted_pieces) {
    SHARED CoverStorage storage;
    uint thread = thread_index(), count = total(counters, LONG_PAIRS);
    for (uint index = group_index(); index < count; index += group_count()) {
        LongPair long_pair = long_pairs[index];
        if (long_pair.part > 0u) {
            continue;
        }
        Pair pair = pairs[long_pair.pair];
        GLOBAL uint2 *pieces = &sorted_pieces[pair.first_piece];
        uint unmarked = long_pair.parts == 0u ? pair.pieces : 0u;
        clear_planes(&storage);
        sync_group();
        mark_all_areas(&storage, pieces, IS_SAMPLED ? 0u : unmarked);
        for (uint part = 0u; part < long_pair.parts; part++) {
            add_saved_marks(&storage, (GLOBAL uint *)&pieces[part * PART]);
        }
        sync_group();
        sum_rows(&storage.planes[AREAS], 1u);
        sync_group();
        if (thread < TILE_QUADS) {
            int4 areas = as_int4(areas_in(&storage, pair.winding));
            note_sums(&storage.evidence, make_int2(min(min(areas.x, areas.y), min(areas.z, areas.w)),
                                                   max(max(areas.x, areas.y), max(areas.z, areas.w))));
        }
        sync_group();
        mark_all_samples(&storage, pieces, IS_SAMPLED || storage.evidence == OVERLAP ? unmarked : 0u);
        // The pieces have been read before any is overwritten.
        sync_group_and_memory();
        sum_rows(storage.planes, AREAS);
        sync_group();
        if (thread < TILE_QUADS) {
            uint4 bits = as_uint4(coverage_of(&storage, pair.winding, long_pair.style));
            pieces[2u * thread] = make_uint2(bits.x, bits.y);
            pieces[2u * thread + 1u] = make_uint2(bits.z, bits.w);
        }
        if (thread == 0u) {
            Pair done = {pair.first_piece, 0u, 0, COVERED};
            pairs[long_pair.pair] = done;
        }
        sync_group();
    }
}
