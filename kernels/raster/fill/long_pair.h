// What `premark` and `cover` share: a whole workgroup marks the pieces of one pair.

// Whether all coverage comes from samples, and not only that where contours overlap.
#ifndef IS_SAMPLED
#define IS_SAMPLED 0u
#endif

#include "raster/common/grid.h"
#include "raster/fill/overlap.h"

// A plane for each two samples, and then one for areas.
#define AREAS (SAMPLES / 2u)
#define PLANES (AREAS + 1u)

typedef struct {
    Plane planes[PLANES];
    uint crossings[2 * TILE], evidence;
} CoverStorage;

#define MARK_WORDS (PLANES * sizeof(Plane) / 4u)
#define STORAGE_WORDS (sizeof(CoverStorage) / 4u)

INLINE void clear_planes(LOCAL CoverStorage *storage) {
    for (uint word = thread_index(); word < STORAGE_WORDS; word += THREADS) {
        ((LOCAL uint *)storage)[word] = 0u;
    }
}

INLINE void mark_all_areas(LOCAL CoverStorage *storage, const GLOBAL uint2 *pieces, uint count) {
    Team alone = {0, 1};
    for (uint index = thread_index(); index < count; index += THREADS) {
        uint2 ends = pieces[index];
        mark_areas(&storage->planes[AREAS], ends, alone);
        mark_crossings(storage->crossings, &storage->evidence, ends, alone);
    }
}

// The samples of a tile lie on evenly spaced lines, SAMPLES to a row of pixels.
#define LINE_SPACING (PIXEL / SAMPLES)

INLINE uint first_line_from(int y) {
    return (uint)(y + LINE_SPACING / 2 - 1) / LINE_SPACING;
}

INLINE void mark_sample_sides(LOCAL Plane *planes, int2 end, int winding) {
    uint first = first_line_from(end.y);
    for (uint line = first; line < first + (is_on_side(end) ? SAMPLES : 0u); line++) {
        add_side_mark(&planes[line % SAMPLES / 2u], line / SAMPLES, winding * sample_unit(line));
    }
}

// What `mark_points` does for each sample, a line at a time.
INLINE void mark_sample_lines(LOCAL Plane *planes, uint2 ends) {
    int2 start = unpack_xy(ends.x), end = unpack_xy(ends.y);
    mark_sample_sides(planes, start, -1);
    mark_sample_sides(planes, end, 1);
    int2 top = end.y < start.y ? end : start, bottom = end.y < start.y ? start : end;
    uint x_per_y = slope(magnitude(bottom.x - top.x), bottom.y - top.y);
    for (uint line = first_line_from(top.y); line < first_line_from(bottom.y); line++) {
        int x = top.x + signum(bottom.x - top.x) * along(x_per_y, (int)line * LINE_SPACING + LINE_SPACING / 2 - top.y);
        int word = line / SAMPLES * ROW_WORDS + first_pixel_from(x, sample_point(line % SAMPLES).x);
        add_mark(&planes[line % SAMPLES / 2u], word, signum(end.y - start.y) * sample_unit(line));
    }
}

INLINE void mark_all_samples(LOCAL CoverStorage *storage, const GLOBAL uint2 *pieces, uint count) {
    for (uint index = thread_index(); index < count; index += THREADS) {
        mark_sample_lines(storage->planes, pieces[index]);
    }
}

// Puts the marks in the place of a part's pieces.
INLINE void save_marks(const LOCAL CoverStorage *storage, GLOBAL uint *saved) {
    for (uint word = thread_index(); word < STORAGE_WORDS; word += THREADS) {
        saved[word] = ((const LOCAL uint *)storage)[word];
    }
}

// Adds what `save_marks` put there.
INLINE void add_saved_marks(LOCAL CoverStorage *storage, const GLOBAL uint *saved) {
    uint thread = thread_index();
    for (uint word = thread; word < MARK_WORDS; word += THREADS) {
        atomic_add((LOCAL uint *)storage + word, saved[word]);
    }
    if (thread == 2u * TILE) {
        atomic_or(&storage->evidence, saved[MARK_WORDS + thread]);
    } else if (thread < 2u * TILE && (atomic_or(&storage->crossings[thread], saved[MARK_WORDS + thread]) & saved[MARK_WORDS + thread])) {
        atomic_or(&storage->evidence, OVERLAP);
    }
}
