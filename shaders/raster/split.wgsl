// A workgroup for each chunk of a deep tile's commands: finds the runs in it that can be drawn apart.
//
// Source-over is associative, and so is a whole clip or group that is laid over what lies beneath.
// A run of those can be drawn on nothing and laid over the tile in its turn. Any other command
// ends a run and stays with the tile. The chunks depend on the counts of entries alone, so a frame
// is rounded the same way every time.

#import raster/common/work

@group(0) @binding(1) var<storage> counters: array<u32, 2u * COUNTERS>;
@group(0) @binding(2) var<storage> entries: array<Entry>;
@group(0) @binding(3) var<storage> commands: array<Command>;
@group(0) @binding(4) var<storage> items: array<Item>;
@group(0) @binding(5) var<storage, read_write> tiles: array<Tile>;

const SPLIT_THREADS = 64u;
// A chunk has at least this many commands, and more if the pass would have too many chunks.
const MIN_CHUNK = 64u;
// Fewer commands are drawn sooner than a run is merged.
const MIN_RUN = 4u;

// What the search needs to know of a command is its style, with these in place of unused bits.
const ENDS_LATER = EVEN_ODD;
const READS_BACKDROP = ALIASED;

struct Chunk {
    tile: u32,
    first_command: u32,
    end_command: u32,
    // Its place among the tile's chunks, and their number.
    index: u32,
    count: u32,
}

// The search for runs, which one thread makes.
struct Search {
    // The run so far, up to where no layer of its own was open.
    first_command: u32,
    end_command: u32,
    depth: u32,
    // Its own open layers, and how many of those are not clips.
    layers: u32,
    groups: u32,
}

var<workgroup> shared_chunk: Chunk;
var<workgroup> styles: array<u32, SPLIT_THREADS>;
var<private> search: Search;
var<private> next_run: u32;

// Workgroups stand at even steps through the commands, and a tile has the first few within its own.
fn find_chunk(index: u32) -> Chunk {
    let count = select(0u, counters[ENTRIES], counters[FAULTS] == 0u && counters[DEEP_TILES] > 0u);
    let spacing = max((count + MAX_CHUNKS - 1u) / MAX_CHUNKS, MIN_CHUNK);
    if index * spacing >= count {
        return Chunk();
    }
    let tile = entries[index * spacing].bucket >> params.bucket_bits;
    let first = tiles[tile].first_command;
    let end = tiles[tile].end_command;
    // Runs that cannot be merged are laid down one by one, so there are about as many as each is long.
    let chunks = min((end - first) / spacing, 1u << ((firstLeadingBit(end - first) + 1u) / 2u));
    let own = index - (first + spacing - 1u) / spacing;
    if chunks < 2u || own >= chunks {
        return Chunk();
    }
    if own == 0u {
        tiles[tile].next_run = first_run_of(index);
    }
    let size = (end - first + chunks - 1u) / chunks;
    return Chunk(tile, min(first + own * size, end), min(first + (own + 1u) * size, end), own, chunks);
}

fn classify(command: u32, chunk: Chunk) -> u32 {
    let item = commands[command].item;
    var style = items[item].style & ~(ENDS_LATER | READS_BACKDROP);
    if (style & PUSH) != 0u {
        let pop = items[item].link;
        style |= select(0u, ENDS_LATER, pop > commands[chunk.end_command - 1u].item);
        style |= select(0u, READS_BACKDROP, (style & MASK) != 0u || items[pop].link != SOURCE_OVER);
    }
    return style;
}

fn write_run(tile: u32, first_command: u32, end_command: u32) {
    tiles[next_run] = Tile(0u, first_command, end_command, next_run + 1u, tile, search.depth, 0u);
    next_run++;
}

fn keep_run(tile: u32, end_run: u32) {
    if search.end_command - search.first_command >= MIN_RUN && next_run < end_run {
        write_run(tile, search.first_command, search.end_command);
    }
}

fn begin_run(command: u32) {
    search = Search(command, command, NONE, 0u, 0u);
}

// Returns false if the command cannot be part of the run.
fn extend_run(command: u32, style: u32) -> bool {
    let began_earlier = (style & POP) != 0u && search.layers == 0u;
    // Blend modes see through clips.
    let sees_beneath = (style & READS_BACKDROP) != 0u && search.groups == 0u;
    if began_earlier || sees_beneath || (style & ENDS_LATER) != 0u {
        return false;
    }
    let opened = u32((style & PUSH) != 0u) - u32((style & POP) != 0u);
    search.layers += opened;
    search.groups += select(opened, 0u, (style & CLIP) != 0u);
    // What is deeper with no push before it lies in a layer that misses the tile, and stays hidden.
    search.depth = min(search.depth, style >> DEPTH_SHIFT);
    search.end_command = select(search.end_command, command + 1u, search.layers == 0u);
    return true;
}

@compute @workgroup_size(SPLIT_THREADS)
fn main(@builtin(local_invocation_index) thread: u32, @builtin(workgroup_id) group: vec3u) {
    if thread == 0u {
        shared_chunk = find_chunk(group.x);
    }
    let chunk = workgroupUniformLoad(&shared_chunk);
    let end_run = first_run_of(group.x + 1u);
    next_run = first_run_of(group.x);
    begin_run(chunk.first_command);
    for (var first = chunk.first_command; first < chunk.end_command; first += SPLIT_THREADS) {
        let count = min(chunk.end_command - first, SPLIT_THREADS);
        if thread < count {
            styles[thread] = classify(first + thread, chunk);
        }
        workgroupBarrier();
        for (var own = 0u; own < select(0u, count, thread == 0u); own++) {
            if !extend_run(first + own, styles[own]) {
                keep_run(chunk.tile, end_run);
                begin_run(first + own + 1u);
            }
        }
        workgroupBarrier();
    }
    if thread == 0u {
        keep_run(chunk.tile, end_run);
        while next_run < end_run {
            write_run(chunk.tile, chunk.end_command, chunk.end_command);
        }
        let chunks_left = chunk.count - chunk.index;
        if chunks_left == 1u {
            tiles[end_run - 1u].next_run = 0u;
        }
        if chunk.index % MERGED_CHUNKS == 0u {
            tiles[first_run_of(group.x)].merged_runs = CHUNK_RUNS * min(chunks_left, MERGED_CHUNKS);
        }
    }
}
