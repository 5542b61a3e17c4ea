// A thread for each item: finds its box of tiles in this frame and gives it empty cells.

#include "raster/common/spread.h"

// Boxes are widened by this many pixels, to hold their edges whatever the rounding.
#define MARGIN 0.125f

INLINE Placement place(Params params, float4 bounds, uint item) {
    float2 across = make_float2(params.view.x, params.view.y), down = make_float2(params.view.z, params.view.w);
    float2 shift = convert_float2(params.shift) / (float)PIXEL;
    float2 low = fmin(across * bounds.x, across * bounds.z) + fmin(down * bounds.y, down * bounds.w) + shift;
    float2 high = fmax(across * bounds.x, across * bounds.z) + fmax(down * bounds.y, down * bounds.w) + shift;
    low = fmax(low - MARGIN, 0.0f);
    high = fmin(high + MARGIN, convert_float2(params.size));

    Placement placement = {0u, 0u, 0u, item, NONE};
    if (bounds.x <= bounds.z && bounds.y <= bounds.w && low.x < high.x && low.y < high.y) {
        int2 origin = convert_int2(low / (float)TILE);
        placement.origin = pack_xy(origin);
        placement.extent = pack_xy(convert_int2(ceil(high / (float)TILE)) - origin);
    }
    return placement;
}

INLINE void empty_cell(GLOBAL Cell *cell, uint item) {
    Cell empty = {0u, 0, item, 0u, 0u, 0u, 0u};
    *cell = empty;
}

KERNEL(THREADS)(Params params, GLOBAL uint *counters, const GLOBAL Draw *restrict draws,
                GLOBAL Placement *restrict placements, GLOBAL Cell *restrict cells, uint cells_bytes) {
    SHARED SpreadRoom room;
    SHARED uint first_cells[THREADS];
    Heap heap = {counters, CELLS, cells_bytes / (uint)sizeof(Cell)};
    uint thread = thread_index(), team_bits = popcount(params.item_team - 1u);
    FOR_EACH_BLOCK(block, params.items << team_bits) {
        // The rest of an item's team only helps to empty its cells.
        uint item = (block + thread) >> team_bits;
        bool is_leader = item << team_bits == block + thread && item < params.items;
        Placement placement = {0u};
        if (is_leader) {
            placement = place(params, draws[item].bounds, item);
        }
        uint count = box_of(placement).cells_per_row * box_of(placement).extent.y;
        first_cells[thread] = placement.first_cell = allocate_together(&room.heap, heap, count);
        if (is_leader) {
            placements[item] = placement;
        }
        uint tasks = pool_tasks(&room, placement.first_cell == NONE ? 0u : count);
        for (uint number = thread; number < tasks; number += THREADS) {
            Task task = pooled_task(&room, number);
            empty_cell(&cells[first_cells[task.owner] + task.index], (block + task.owner) >> team_bits);
        }
    }
}
