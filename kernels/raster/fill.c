// A workgroup for each tile: mark, scan and blend, a batch of commands at a time. Each pixel
// stays in registers until it is written, once. An earlier launch draws the runs of deep tiles the
// same way, and each then takes the place of its commands.

// Whether coverage comes from samples and not from areas.
#ifndef IS_SAMPLED
#define IS_SAMPLED 0u
#endif
// Whether samples stand in for the areas of pixels where contours overlap.
#ifndef MENDS_OVERLAP
#define MENDS_OVERLAP 0u
#endif
// What the frame uses. The rest is compiled out.
#ifndef HAS_BACKDROP
#define HAS_BACKDROP 1u
#endif
#ifndef HAS_GRADIENTS
#define HAS_GRADIENTS 1u
#endif
#ifndef HAS_PICTURES
#define HAS_PICTURES 1u
#endif
#ifndef HAS_BLURS
#define HAS_BLURS 1u
#endif
#ifndef HAS_LAYERS
#define HAS_LAYERS 1u
#endif
// Blend modes or luminance masks.
#ifndef HAS_MODES
#define HAS_MODES 1u
#endif

// Each thread blends this many pixels in a row. Two draw the deepest tiles a quarter faster and
// most scenes a fifth slower.
#define PIXELS 4u
#define THREADS (TILE * TILE / PIXELS)
// The paths, or pairs of samples, that are marked at once.
#define PLANES 8u
#define BATCH (IS_SAMPLED ? 1u : PLANES)
// The commands that are fetched together.
#define JOBS 32u

#include "raster/fill/overlap.h"
#include "raster/fill/blend.h"
#include "raster/fill/store.h"

typedef struct {
    Plane planes[PLANES];
    Job jobs[JOBS];
    // Each job's count, and zeros after the last.
    uint pieces[JOBS];
    uint crossings[MENDS_OVERLAP ? PLANES : 1u][2 * TILE];
    uint evidence[JOBS];
} FillStorage;

INLINE void load_jobs(LOCAL FillStorage *storage, const GLOBAL Command *commands, const GLOBAL Item *items, uint count) {
    uint thread = thread_index();
    if (thread < count) {
        Command command = commands[thread];
        Item item = items[command.item];
        Job job = {item.color * (1.0f / FULL), item.style, item.link, command.first_piece, command.winding};
        storage->jobs[thread] = job;
        storage->pieces[thread] = command.pieces;
        if (MENDS_OVERLAP) {
            storage->evidence[thread] = 0u;
        }
    } else if (thread < JOBS) {
        storage->pieces[thread] = 0u;
    }
}

// A piece, and the place in its batch of the job that it belongs to.
typedef struct {
    uint2 ends;
    uint plane;
} Fetched;

// Fetches one of a batch's pieces, which are numbered through all its jobs.
INLINE Fetched fetch_piece(const LOCAL FillStorage *storage, const GLOBAL uint2 *sorted_pieces, uint first_job, uint number) {
    uint plane = 0u, start = 0u, end = 0u;
    UNROLL for (uint next = 1u; next < BATCH; next++) {
        end += storage->pieces[first_job + next - 1u];
        plane = number >= end ? next : plane;
        start = number >= end ? end : start;
    }
    Fetched piece = {sorted_pieces[storage->jobs[first_job + plane].first_piece + number - start], plane};
    return piece;
}

INLINE void mark_batch(LOCAL FillStorage *storage, const GLOBAL uint2 *sorted_pieces, uint first_job) {
    uint pieces = 0u;
    UNROLL for (uint plane = 0u; plane < BATCH; plane++) {
        pieces += storage->pieces[first_job + plane];
    }
    // Threads that would be idle share pieces, a few rows each. With samples, each takes one of them.
    uint team_bits = IS_SAMPLED ? 4 : clamp((int)clz(pieces - 1u) - (int)clz(THREADS - 1u), 0, 4);
    Team team = {(int)(thread_index() & bits_below(team_bits)), 1 << team_bits};
    uint number = thread_index() >> team_bits;
    Fetched next = {make_uint2(0u, 0u), 0u};
    if (number < pieces) {
        next = fetch_piece(storage, sorted_pieces, first_job, number);
    }
    while (number < pieces) {
        // The next piece travels while this one is marked.
        Fetched piece = next;
        number += THREADS >> team_bits;
        if (number < pieces) {
            next = fetch_piece(storage, sorted_pieces, first_job, number);
        }
        bool is_aliased = storage->jobs[first_job + piece.plane].style & ALIASED;
        if (IS_SAMPLED) {
            mark_sample(storage->planes, piece.ends, is_aliased, team.member);
        } else if (is_aliased) {
            mark_points(&storage->planes[piece.plane], piece.ends, PIXEL_CENTRE, FULL, team);
        } else {
            mark_areas(&storage->planes[piece.plane], piece.ends, team);
            if (MENDS_OVERLAP) {
                mark_crossings(storage->crossings[piece.plane], &storage->evidence[first_job + piece.plane], piece.ends, team);
            }
        }
    }
}

// Every thread must call this together.
INLINE void scan_batch(LOCAL FillStorage *storage, uint first_job) {
    UNROLL for (uint first = 0u; first < PLANES; first += THREADS / TILE) {
        uint plane = first + thread_index() / TILE, row = thread_index() % TILE, job = first_job + plane % BATCH;
        uint side = sum_side(&storage->planes[plane], row);
        if (storage->pieces[job] > 0u) {
            int2 range = scan_row(storage->planes[plane].rows[row], side, storage->jobs[job].winding, storage->jobs[job].style);
            if (MENDS_OVERLAP && !(storage->jobs[job].style & ALIASED)) {
                note_sums(&storage->evidence[job], range);
            }
        }
    }
}

INLINE void clear_sides(LOCAL FillStorage *storage) {
    UNROLL for (uint first = 0u; first < PLANES; first += THREADS / TILE) {
        uint plane = first + thread_index() / TILE, row = thread_index() % TILE;
        storage->planes[plane].side[row] = 0u;
        if (MENDS_OVERLAP) {
            storage->crossings[plane][row] = storage->crossings[plane][TILE + row] = 0u;
        }
    }
}

// The coverage of a thread's pixels by one job of a batch. Its planes are left empty.
INLINE float4 take_coverage(LOCAL FillStorage *storage, uint plane, uint2 pixel) {
    float4 coverage = as_float4(take_quad(&storage->planes[plane], pixel));
    UNROLL for (uint other = 1u; other < PLANES / BATCH; other++) {
        coverage += as_float4(take_quad(&storage->planes[other], pixel));
    }
    return coverage;
}

// A thread's pixels of a run. They lie from the `end` of the deep layers backwards.
INLINE GLOBAL Layer *run_pixels(Params params, GLOBAL Layer *end, uint run) {
    return end - (run - tile_count(params) + 1u) * THREADS + thread_index();
}

INLINE void blend_run(Layer *canvas, Layer run) {
    UNROLL for (uint i = 0u; i < PIXELS; i++) {
        canvas->pixels[i] = over(run.pixels[i], 1.0f, canvas->pixels[i]);
    }
}

KERNEL(THREADS)(Params params, GLOBAL uint *counters, const GLOBAL Tile *restrict tiles,
                const GLOBAL Command *restrict commands, const GLOBAL uint2 *restrict sorted_pieces,
                const GLOBAL Item *restrict items, const GLOBAL Brush *restrict brushes,
                const GLOBAL uint *restrict texels, GLOBAL Layer *restrict deep_layers, uint deep_layers_bytes,
                GLOBAL Texel *restrict image, uint2 image_size, const GLOBAL Texel *restrict backdrop) {
    SHARED FillStorage storage;
    Layer own_layers[OWN_LAYERS];
    Paints paints = {brushes, texels};
    // The next pass counts from zero.
    uint counter = global_index();
    if (counter > FAULTS && counter < COUNTERS) {
        counters[COUNTERS + counter] = max(counters[COUNTERS + counter], counters[counter]);
        counters[counter] = 0u;
    }
    uint index = params.range.x + group_index();
    Tile own = tiles[index];
    bool is_run = index >= tile_count(params);
    // Eight threads read their quads at once, so they take rows four apart, which share no bank.
    uint row = thread_index() / 4u, tile = is_run ? own.parent : index;
    uint2 pixel = make_uint2(thread_index() % 4u * PIXELS, (row & 8u) | (row & 1u) << 2 | (row >> 1 & 3u));
    // After an overflow nothing is written, so the frame can simply run again.
    bool has_failed = counters[FAULTS] != 0u;
    uint first_command = own.first_command, end_command = has_failed ? 0u : own.end_command;
    uint2 first_pixel = make_uint2(tile % params.tiles.x, tile / params.tiles.x) * (uint)TILE + pixel;
    Stack stack = {is_run ? own.depth : 0u, 0u, own_layers, &deep_layers[global_index()]};
    GLOBAL Layer *end_layer = deep_layers + deep_layers_bytes / (uint)sizeof(Layer);
    Layer canvas;
    load_pixels(params, backdrop, first_pixel, canvas.pixels);
    UNROLL for (uint i = 0u; i < PIXELS; i++) {
        canvas.pixels[i] = is_run ? float4_of(0.0f) : canvas.pixels[i];
    }
    if (first_command < end_command) {
        UNROLL for (uint plane = 0u; plane < PLANES; plane++) {
            take_quad(&storage.planes[plane], pixel);
        }
        clear_sides(&storage);
    }

    for (uint first = first_command, run = is_run ? 0u : own.next_run, count; first < end_command; first += count) {
        for (; run != 0u && tiles[run].first_command == first; run = tiles[run].next_run) {
            if (tiles[run].end_command > first && (!HAS_LAYERS || tiles[run].depth == stack.depth)) {
                blend_run(&canvas, *run_pixels(params, end_layer, run));
            }
            first = tiles[run].end_command;
        }
        count = min((run != 0u ? tiles[run].first_command : end_command) - first, JOBS);
        load_jobs(&storage, &commands[first], items, count);
        sync_group();
        for (uint first_job = 0u; first_job < count; first_job += BATCH) {
            mark_batch(&storage, sorted_pieces, first_job);
            sync_group();
            scan_batch(&storage, first_job);
            sync_group();
            clear_sides(&storage);
            for (uint job = first_job; job < min(first_job + BATCH, count); job++) {
                bool has_pieces = storage.pieces[job] > 0u;
                float4 coverage = has_pieces ? take_coverage(&storage, job - first_job, pixel) : float4_of(FULL);
                if ((MENDS_OVERLAP || IS_SAMPLED) && !has_pieces && storage.jobs[job].winding == COVERED) {
                    const GLOBAL uint2 *bits = &sorted_pieces[storage.jobs[job].first_piece + (pixel.y * TILE + pixel.x) / 2u];
                    coverage = as_float4(make_uint4(bits[0].x, bits[0].y, bits[1].x, bits[1].y));
                    has_pieces = true;
                }
                if (MENDS_OVERLAP && storage.evidence[job] == OVERLAP) {
                    Job path = storage.jobs[job];
                    coverage = mend_overlap(&sorted_pieces[path.first_piece], storage.pieces[job], path.winding, path.style, pixel, coverage);
                }
                blend(paints, &stack, &canvas, storage.jobs[job], has_pieces, coverage, first_pixel);
            }
            sync_group();
        }
    }
    if (is_run && first_command < end_command) {
        *run_pixels(params, end_layer, index) = canvas;
    } else if (!is_run && !has_failed) {
        store_pixels(params, image, image_size.x, first_pixel, canvas.pixels);
    }
}
