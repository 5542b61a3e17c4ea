// A workgroup for every few chunks of a deep tile, with a thread for each pixel: merges the runs
// that follow one another, and unlinks the empty ones. `fill` then has few to wait for.

#include "raster/common/work.h"

#define TILE_PIXELS (TILE * TILE)

// Several runs as one, which has the place of the first.
typedef struct {
    float4 pixel;
    uint run, end_command, depth;
} Merged;

// The pixels of runs lie from the `end` of the deep layers backwards.
INLINE GLOBAL float4 *pixel_of(Params params, GLOBAL float4 *end, uint run) {
    return end - (run - tile_count(params) + 1u) * TILE_PIXELS + thread_index();
}

INLINE void write_merged(Params params, GLOBAL Tile *tiles, GLOBAL float4 *end, Merged merged, uint next_run) {
    *pixel_of(params, end, merged.run) = merged.pixel;
    if (thread_index() == 0u) {
        tiles[merged.run].end_command = merged.end_command;
        tiles[merged.run].next_run = next_run;
    }
}

KERNEL(TILE_PIXELS)(Params params, GLOBAL Tile *tiles, GLOBAL float4 *deep_layers, uint deep_layers_bytes) {
    SHARED Tile runs[CHUNK_RUNS * MERGED_CHUNKS];
    GLOBAL float4 *end = deep_layers + deep_layers_bytes / (uint)sizeof(float4);
    uint first = first_run_of(params, group_index()), count = tiles[first].merged_runs;
    if (thread_index() < count) {
        runs[thread_index()] = tiles[first + thread_index()];
    }
    sync_group();
    if (count == 0u) {
        return;
    }
    Merged merged = {float4_of(0.0f), first, runs[0].first_command, runs[0].depth};
    for (uint index = 0u; index < count; index++) {
        Tile run = runs[index];
        if (run.first_command == run.end_command) {
            continue;
        }
        float4 pixel = *pixel_of(params, end, first + index);
        if (run.first_command != merged.end_command || run.depth != merged.depth) {
            write_merged(params, tiles, end, merged, first + index);
            Merged next = {float4_of(0.0f), first + index, 0u, run.depth};
            merged = next;
        }
        merged.end_command = run.end_command;
        merged.pixel = pixel + merged.pixel * (1.0f - pixel.w);
    }
    write_merged(params, tiles, end, merged, runs[count - 1u].next_run);
}
