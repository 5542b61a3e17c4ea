// A workgroup for each tile: mark, scan and blend, a batch of commands at a time. Each pixel
// stays in registers until it is written, once.

// Whether coverage comes from samples and not from areas.
#ifndef IS_SAMPLED
#define IS_SAMPLED 0u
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
#ifndef HAS_LAYERS
#define HAS_LAYERS 1u
#endif
// Blend modes or luminance masks.
#ifndef HAS_MODES
#define HAS_MODES 1u
#endif

// Each thread owns this many pixels in a row.
#ifndef PIXELS
#define PIXELS 4u
#endif
#ifndef APART
#define APART 1
#endif
#ifndef AHEAD
#define AHEAD 1
#endif
#ifndef ROUNDS
#define ROUNDS 1u
#endif
#ifndef MAX_TEAM_BITS
#define MAX_TEAM_BITS 4
#endif
#define THREADS (256u / PIXELS)
// The commands of one batch: as many as gives each thread a row to scan.
#define BATCH (IS_SAMPLED ? 1u : ROUNDS * THREADS / TILE)
#define PLANES (IS_SAMPLED ? SAMPLES / 2u : BATCH)
// The commands that are fetched together.
#define JOBS 32u

#include "raster/fill/scan.h"
#include "raster/fill/blend.h"
#include "raster/fill/store.h"

// Every sample has a row and a column of the pixel to itself. These are the columns, a digit each
// from the right.
#define SAMPLE_COLUMNS 0xa04c8e52b7d1936fUL

typedef struct {
    Plane planes[PLANES];
#if APART
    Coverage coverage[PLANES];
#endif
    Job jobs[JOBS];
    // Each job's count, and zeros after the last.
    uint pieces[JOBS];
} Room;

#if APART
#define COVERAGE(plane) (&room->coverage[plane])
#else
#define COVERAGE(plane) ((LOCAL Coverage *)&room->planes[plane])
#endif

INLINE void load_job(LOCAL Room *room, Params params, const GLOBAL Command *command, const GLOBAL Draw *draws) {
    const GLOBAL Draw *draw = &draws[command->draw];
    uint style = draw->style | params.common_style, link = HAS_MODES && style & POP ? draw->mode : draw->link;
    Job job = {draw->color * (1.0f / FULL), style, link, command->first_piece, command->winding};
    room->jobs[thread_index()] = job;
}

// A piece, and the place in its batch of the job that it belongs to.
typedef struct {
    uint2 ends;
    uint plane;
} Held;

// Fetches one of a batch's pieces, which are numbered through all its jobs.
INLINE Held fetch_piece(const LOCAL Room *room, const GLOBAL uint2 *sorted_pieces, uint first_job, uint number) {
    uint plane = 0u, start = 0u, end = 0u;
    UNROLL for (uint next = 1u; next < BATCH; next++) {
        end += room->pieces[first_job + next - 1u];
        plane = number >= end ? next : plane;
        start = number >= end ? end : start;
    }
    Held held = {sorted_pieces[room->jobs[first_job + plane].first_piece + number - start], plane};
    return held;
}

// A thread's part in marking a batch.
typedef struct {
    uint pieces;
    // Threads that would be idle share pieces, a few rows each.
    uint team_bits;
    // It is fetched a batch ahead, since a deep tile would otherwise spend its time waiting for it.
    Held first;
} Share;

INLINE Share share_out(const LOCAL Room *room, const GLOBAL uint2 *sorted_pieces, uint first_job) {
    Share share = {0u};
    UNROLL for (uint plane = 0u; plane < BATCH; plane++) {
        share.pieces += room->pieces[first_job + plane];
    }
    share.team_bits = IS_SAMPLED ? 4 : clamp((int)clz(share.pieces - 1u) - (int)clz(THREADS - 1u), 0, MAX_TEAM_BITS);
    if (thread_index() >> share.team_bits < share.pieces) {
        share.first = fetch_piece(room, sorted_pieces, first_job, thread_index() >> share.team_bits);
    }
    return share;
}

// The member of a team that marks samples takes the one of its number, in all rows.
INLINE void mark_sample(LOCAL Room *room, uint2 ends, bool is_aliased, int sample) {
    int2 cell = make_int2((SAMPLE_COLUMNS >> 4 * sample) & 15u, sample);
    int2 point = is_aliased ? make_int2(PIXEL / 2, PIXEL / 2) : (2 * cell + 1) * (PIXEL / (2 * (int)SAMPLES));
    Team alone = {0, 1};
    mark_points(&room->planes[sample / 2], ends, point, 1 << (sample % 2 * 16), alone);
}

INLINE void mark_batch(LOCAL Room *room, const GLOBAL uint2 *sorted_pieces, uint first_job, Share share) {
    Team team = {(int)(thread_index() & bits_below(share.team_bits)), 1 << share.team_bits};
    Held held = share.first;
    for (uint number = thread_index() >> share.team_bits; number < share.pieces;) {
        Held next = held;
        number += THREADS >> share.team_bits;
        if (number < share.pieces) {
            next = fetch_piece(room, sorted_pieces, first_job, number);
        }
        bool is_aliased = room->jobs[first_job + held.plane].style & ALIASED;
        if (IS_SAMPLED) {
            mark_sample(room, held.ends, is_aliased, team.member);
        } else if (is_aliased) {
            mark_points(&room->planes[held.plane], held.ends, make_int2(PIXEL / 2, PIXEL / 2), FULL, team);
        } else {
            mark_areas(&room->planes[held.plane], held.ends, team);
        }
        held = next;
    }
}

INLINE void scan_batch(LOCAL Room *room, uint first_job) {
    uint row = thread_index() % TILE;
    UNROLL for (uint round = 0u; round < PLANES * TILE / THREADS; round++) {
        uint plane = (round * THREADS + thread_index()) / TILE, job = first_job + (IS_SAMPLED ? 0u : plane);
        uint side = sum_side(&room->planes[plane], row);
#if LANES >= TILE
        room->planes[plane].side[row] = 0u;
#endif
        if (room->pieces[job] > 0u) {
            scan_row(room->planes[plane].rows[row], COVERAGE(plane)->rows[row], side, room->jobs[job].winding, room->jobs[job].style);
        }
    }
}

INLINE void clear_sides(LOCAL Room *room) {
    UNROLL for (uint round = 0u; round < PLANES * TILE / THREADS; round++) {
        room->planes[(round * THREADS + thread_index()) / TILE].side[thread_index() % TILE] = 0u;
    }
}

typedef struct __attribute__((aligned(PIXELS > 4 ? 16 : 4 * PIXELS))) {
    float at[PIXELS];
} Shares;

INLINE void clear_marks(LOCAL Plane *plane, uint2 pixel) {
    Shares zeros = {{0.0f}};
    *(LOCAL Shares *)((LOCAL uint *)plane->rows[pixel.y] + pixel.x) = zeros;
}

INLINE Shares take_coverage(LOCAL Room *room, uint plane, uint2 pixel) {
    Shares shares = *(LOCAL Shares *)((LOCAL float *)COVERAGE(plane)->rows[pixel.y] + pixel.x);
    if (!APART) clear_marks(&room->planes[plane], pixel);
    return shares;
}

KERNEL(THREADS)(Params params, const GLOBAL uint *restrict counters, const GLOBAL Tile *restrict tiles,
                const GLOBAL Command *restrict commands, const GLOBAL uint2 *restrict sorted_pieces,
                const GLOBAL Draw *restrict draws, const GLOBAL Brush *restrict brushes,
                const GLOBAL uint *restrict texels, GLOBAL Layer *restrict deep_layers,
                GLOBAL Texel *restrict image, const GLOBAL Texel *restrict backdrop) {
    SHARED Room shared_room;
    LOCAL Room *room = &shared_room;
    Paints paints = {brushes, texels};
    Layer own_layers[HAS_LAYERS ? OWN_LAYERS : 1u];
    uint thread = thread_index(), row = thread / (TILE / PIXELS);
    // Rows four apart lie in different banks, and eight threads read at once.
    uint2 pixel = make_uint2(thread % (TILE / PIXELS) * PIXELS, PIXELS <= 4 && PIXELS > 1 ? (row & 8u) | (row & 1u) << 2 | (row >> 1 & 3u) : row);
    // After an overflow nothing is written, so the frame can simply run again.
    uint end_tile = counters[FAULTS] == 0u ? tile_count(params) : 0u;
    for (uint tile = group_index(); tile < end_tile; tile += group_count()) {
        uint first_command = tiles[tile].first_command, end_command = tiles[tile].end_command;
        uint2 first_pixel = make_uint2(tile % params.tiles.x, tile / params.tiles.x) * (uint)TILE + pixel;
        Stack stack = {0u, 0u, own_layers, &deep_layers[global_index()]};
        Layer canvas;
        load_pixels(params, backdrop, first_pixel, canvas.pixels);

        for (uint first = first_command; first < end_command; first += JOBS) {
            uint count = min(end_command - first, JOBS);
            sync_group();
            if (thread < count) {
                load_job(room, params, &commands[first + thread], draws);
            }
            if (thread < JOBS) {
                room->pieces[thread] = thread < count ? commands[first + thread].pieces : 0u;
            }
            if (first == first_command) {
                UNROLL for (uint plane = 0u; plane < PLANES; plane++) {
                    clear_marks(&room->planes[plane], pixel);
                }
                clear_sides(room);
            }
            sync_group();
            Share share;
            if (AHEAD) share = share_out(room, sorted_pieces, 0u);
            for (uint first_job = 0u; first_job < count; first_job += BATCH) {
                if (!AHEAD) share = share_out(room, sorted_pieces, first_job);
                mark_batch(room, sorted_pieces, first_job, share);
                bool has_marks = share.pieces > 0u;
                if (AHEAD && first_job + BATCH < count) {
                    share = share_out(room, sorted_pieces, first_job + BATCH);
                }
                sync_group();
                if (has_marks) scan_batch(room, first_job);
                sync_group();
#if LANES < TILE
                clear_sides(room);
#endif
                uint planes = min(count - first_job, BATCH);
#ifdef UNROLLED
                UNROLL for (uint plane = 0u; plane < BATCH; plane++) {
                    if (plane >= planes) break;
#else
                for (uint plane = 0u; plane < planes; plane++) {
#endif
                    bool has_pieces = room->pieces[first_job + plane] > 0u;
                    Shares shares;
                    UNROLL for (uint i = 0u; i < PIXELS; i++) {
                        shares.at[i] = FULL;
                    }
                    if (has_pieces) {
                        shares = take_coverage(room, plane, pixel);
                        UNROLL for (uint other = 1u; other < PLANES / BATCH; other++) {
                            Shares more = take_coverage(room, other, pixel);
                            UNROLL for (uint i = 0u; i < PIXELS; i++) {
                                shares.at[i] += more.at[i];
                            }
                        }
                    }
                    blend(params, paints, &stack, &canvas, room->jobs[first_job + plane], has_pieces, shares.at, first_pixel);
                }
                if (!APART || LANES < TILE) sync_group();
            }
        }
        store_pixels(params, image, first_pixel, canvas.pixels);
    }
}
