// A workgroup for each block of a line's rows: keeps those that give the line its look.
// `shaders/chart/decimate.wgsl` explains the method.

#include "chart/common/columns.h"
#include "scan/workgroup.h"

#define ROWS_EACH 4u
#define BLOCK_BITS 10u
#define BLOCK (1u << BLOCK_BITS)
#define STRIPS_A_PIXEL 2.0f
// Heights are compared in this many steps from the top of the box to its bottom.
#define HEIGHT_STEPS 4e6f
#define GAP_STRIP 0xffffffffu

typedef struct {
    Columns columns;
    // Nothing outside it can show: left, top, right and bottom.
    float4 bounds;
} DecimateParams;

// The strip and the height of a position.
INLINE uint2 classify(Position position, float4 bounds) {
    float2 low = make_float2(bounds.x, bounds.y), size = make_float2(bounds.z, bounds.w) - low;
    float2 inside = fmin(fmax(position.pixels - low, 0.0f), size);
    uint2 both = convert_uint2(inside * make_float2(STRIPS_A_PIXEL, HEIGHT_STEPS / size.y));
    return position.is_shown ? both : make_uint2(GAP_STRIP, 0u);
}

INLINE bool starts_run(const LOCAL uint *strips, uint place) {
    return place % BLOCK == 0u || strips[place] != strips[place - 1u];
}

// `is_kept` gets a bit for each row, and `counts` how many are set in each word.
KERNEL(THREADS)(DecimateParams params, const GLOBAL uint *column0, const GLOBAL uint *column1,
                GLOBAL uint *is_kept, GLOBAL uint *counts) {
    SHARED ScanStorage storage;
    // For each run, the extremes hold the height of a row above that row's place in the block.
    SHARED uint strips[BLOCK], highest[BLOCK], lowest[BLOCK], words[BLOCK / 32u];
    uint thread = thread_index(), rows = params.columns.rows, place = ROWS_EACH * thread;
    for (uint first = group_index() * BLOCK; first < rows; first += group_count() * BLOCK) {
        uint keys[ROWS_EACH], runs[ROWS_EACH], starts = 0u, bits = 0u;
        UNROLL for (uint own = 0u; own < ROWS_EACH; own++) {
            Position position = load_position(COLUMN(0), COLUMN(1), min(first + place + own, rows - 1u));
            position.is_shown = position.is_shown && first + place + own < rows;
            uint2 strip_and_height = classify(position, params.bounds);
            keys[own] = strip_and_height.y << BLOCK_BITS | (place + own);
            strips[place + own] = strip_and_height.x;
            highest[place + own] = ~0u;
            lowest[place + own] = 0u;
        }
        if (thread < BLOCK / 32u) {
            words[thread] = 0u;
        }
        sync_group();

        UNROLL for (uint own = 0u; own < ROWS_EACH; own++) {
            starts += starts_run(strips, place + own);
            runs[own] = starts - 1u;
        }
        uint before = workgroup_scan(&storage, thread, starts).before;
        UNROLL for (uint own = 0u; own < ROWS_EACH; own++) {
            atomic_min(&highest[before + runs[own]], keys[own]);
            atomic_max(&lowest[before + runs[own]], keys[own]);
        }
        sync_group();

        UNROLL for (uint own = 0u; own < ROWS_EACH; own++) {
            bool is_extreme = keys[own] == highest[before + runs[own]] || keys[own] == lowest[before + runs[own]];
            bool is_end = starts_run(strips, place + own) || starts_run(strips, place + own + 1u);
            bits |= (uint)((is_extreme || is_end) && first + place + own < rows) << own;
        }
        atomic_or(&words[place / 32u], bits << place % 32u);
        sync_group();

        if (thread < BLOCK / 32u) {
            uint word = (params.columns.first_row + first) / 32u + thread;
            is_kept[word] = words[thread];
            counts[word] = popcount(words[thread]);
        }
    }
}
