// A workgroup for every few chunks of a deep tile, with a thread for each pixel: merges the runs
// that follow one another, and unlinks the empty ones. `fill` then has few to wait for.

#import raster/common/work

@group(0) @binding(1) var<storage, read_write> tiles: array<Tile>;
// The pixels of runs lie from its end backwards.
@group(0) @binding(2) var<storage, read_write> deep_layers: array<vec4f>;

const TILE_PIXELS = TILE * TILE;

var<workgroup> runs: array<Tile, CHUNK_RUNS * MERGED_CHUNKS>;

fn pixel_slot(run: u32, thread: u32) -> u32 {
    return arrayLength(&deep_layers) - (run - tile_count() + 1u) * TILE_PIXELS + thread;
}

// Several runs as one, which has the place of the first.
struct Merged {
    run: u32,
    end_command: u32,
    depth: u32,
    pixel: vec4f,
}

fn write_merged(thread: u32, merged: Merged, next_run: u32) {
    deep_layers[pixel_slot(merged.run, thread)] = merged.pixel;
    if thread == 0u {
        tiles[merged.run].end_command = merged.end_command;
        tiles[merged.run].next_run = next_run;
    }
}

@compute @workgroup_size(TILE_PIXELS)
fn main(@builtin(local_invocation_index) thread: u32, @builtin(workgroup_id) group: vec3u) {
    let first = first_run_of(group.x);
    let count = tiles[first].merged_runs;
    if thread < count {
        runs[thread] = tiles[first + thread];
    }
    workgroupBarrier();
    if count == 0u {
        return;
    }
    var merged = Merged(first, runs[0].first_command, runs[0].depth, vec4f());
    for (var index = 0u; index < count; index++) {
        let run = runs[index];
        if run.first_command == run.end_command {
            continue;
        }
        let pixel = deep_layers[pixel_slot(first + index, thread)];
        if run.first_command != merged.end_command || run.depth != merged.depth {
            write_merged(thread, merged, first + index);
            merged = Merged(first + index, 0u, run.depth, vec4f());
        }
        merged.end_command = run.end_command;
        merged.pixel = pixel + merged.pixel * (1.0 - pixel.a);
    }
    write_merged(thread, merged, runs[count - 1u].next_run);
}
