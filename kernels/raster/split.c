// A workgroup for each chunk of a deep tile's commands: finds the runs in it that can be drawn apart.
// `shaders/raster/split.wgsl` explains the method and the constants.

#include "raster/common/work.h"

#define SPLIT_THREADS 64u
#define MIN_CHUNK 64u
#define MIN_RUN 4u

#define ENDS_LATER EVEN_ODD
#define READS_BACKDROP ALIASED

typedef struct {
    uint tile, first_command, end_command, index, count;
} Chunk;

typedef struct {
    uint first_command, end_command, depth, layers, groups;
} Search;

// The records that a chunk has yet to fill.
typedef struct {
    GLOBAL Tile *tiles;
    uint next, end, parent;
} Runs;

// Workgroups stand at even steps through the commands, and a tile has the first few within its own.
INLINE Chunk find_chunk(Params params, uint count, const GLOBAL Entry *entries, GLOBAL Tile *tiles) {
    Chunk none = {0u, 0u, 0u, 0u, 0u};
    uint index = group_index(), spacing = max((count + MAX_CHUNKS - 1u) / MAX_CHUNKS, MIN_CHUNK);
    if (index * spacing >= count) {
        return none;
    }
    uint tile = entries[index * spacing].bucket >> params.bucket_bits;
    uint first = tiles[tile].first_command, end = tiles[tile].end_command;
    // Runs that cannot be merged are laid down one by one, so there are about as many as each is long.
    uint chunks = min((end - first) / spacing, 1u << (32u - clz(end - first)) / 2u);
    uint own = index - (first + spacing - 1u) / spacing;
    if (chunks < 2u || own >= chunks) {
        return none;
    }
    if (own == 0u && thread_index() == 0u) {
        tiles[tile].next_run = first_run_of(params, index);
    }
    uint size = (end - first + chunks - 1u) / chunks;
    Chunk chunk = {tile, min(first + own * size, end), min(first + (own + 1u) * size, end), own, chunks};
    return chunk;
}

INLINE uint classify(const GLOBAL Item *items, uint item, uint last_item) {
    uint style = items[item].style & ~(ENDS_LATER | READS_BACKDROP);
    if (style & PUSH) {
        uint pop = items[item].link;
        style |= pop > last_item ? ENDS_LATER : 0u;
        style |= style & MASK || items[pop].link != SOURCE_OVER ? READS_BACKDROP : 0u;
    }
    return style;
}

INLINE void write_run(Runs *runs, Search search) {
    Tile run = {0u, search.first_command, search.end_command, runs->next + 1u, runs->parent, search.depth, 0u};
    runs->tiles[runs->next++] = run;
}

INLINE void keep_run(Runs *runs, Search search) {
    if (search.end_command - search.first_command >= MIN_RUN && runs->next < runs->end) {
        write_run(runs, search);
    }
}

INLINE Search begin_run(uint command) {
    Search search = {command, command, NONE, 0u, 0u};
    return search;
}

// Returns false if the command cannot be part of the run.
INLINE bool extend_run(Search *search, uint command, uint style) {
    bool began_earlier = style & POP && search->layers == 0u;
    // Blend modes see through clips.
    bool sees_beneath = style & READS_BACKDROP && search->groups == 0u;
    if (began_earlier || sees_beneath || style & ENDS_LATER) {
        return false;
    }
    uint opened = style & PUSH ? 1u : style & POP ? NONE : 0u;
    search->layers += opened;
    search->groups += style & CLIP ? 0u : opened;
    // What is deeper with no push before it lies in a layer that misses the tile, and stays hidden.
    search->depth = min(search->depth, style >> DEPTH_SHIFT);
    search->end_command = search->layers == 0u ? command + 1u : search->end_command;
    return true;
}

KERNEL(SPLIT_THREADS)(Params params, const GLOBAL uint *restrict counters, const GLOBAL Entry *restrict entries,
                      const GLOBAL Command *restrict commands, const GLOBAL Item *restrict items, GLOBAL Tile *tiles) {
    SHARED uint styles[SPLIT_THREADS];
    uint thread = thread_index();
    bool is_wanted = counters[FAULTS] == 0u && counters[DEEP_TILES] > 0u;
    Chunk chunk = find_chunk(params, is_wanted ? counters[ENTRIES] : 0u, entries, tiles);
    uint first_run = first_run_of(params, group_index());
    Runs runs = {tiles, first_run, first_run + CHUNK_RUNS, chunk.tile};
    Search search = begin_run(chunk.first_command);
    for (uint first = chunk.first_command; first < chunk.end_command; first += SPLIT_THREADS) {
        uint count = min(chunk.end_command - first, SPLIT_THREADS);
        if (thread < count) {
            styles[thread] = classify(items, commands[first + thread].item, commands[chunk.end_command - 1u].item);
        }
        sync_group();
        for (uint own = 0u; own < (thread == 0u ? count : 0u); own++) {
            if (!extend_run(&search, first + own, styles[own])) {
                keep_run(&runs, search);
                search = begin_run(first + own + 1u);
            }
        }
        sync_group();
    }
    if (thread == 0u) {
        keep_run(&runs, search);
        while (runs.next < runs.end) {
            write_run(&runs, begin_run(chunk.end_command));
        }
        uint chunks_left = chunk.count - chunk.index;
        if (chunks_left == 1u) {
            tiles[runs.end - 1u].next_run = 0u;
        }
        if (chunk.index % MERGED_CHUNKS == 0u) {
            tiles[first_run].merged_runs = CHUNK_RUNS * min(chunks_left, MERGED_CHUNKS);
        }
    }
}
