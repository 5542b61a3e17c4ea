// A thread for each entry: finds its place in paint order by counting the earlier items in its
// bucket, and writes its command there. Buckets are short, so this beats a sort.

#import raster/common/totals

@group(0) @binding(3) var<storage> pairs: array<Pair>;
@group(0) @binding(4) var<storage> buckets: array<Bucket>;
@group(0) @binding(5) var<storage> keys: array<u32>;
@group(0) @binding(6) var<storage> entries: array<Entry>;
@group(0) @binding(7) var<storage, read_write> tiles: array<Tile>;
@group(0) @binding(8) var<storage, read_write> commands: array<Command>;

@compute @workgroup_size(THREADS)
fn main(
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
) {
    // `fill` learns of a fault from its tile. The counters would cost each workgroup an atomic load.
    let failed_tiles = select(params.tiles.x * params.tiles.y, 0u, counters[FAULTS] == 0u);
    for (var tile = first_block(group) + thread; tile < failed_tiles; tile += stride(groups)) {
        tiles[tile].first_command = NONE;
    }

    let count = total(ENTRIES);
    for (var index = first_block(group) + thread; index < count; index += stride(groups)) {
        let item = keys[index];
        let entry = entries[index];
        let tile = entry.bucket >> params.bucket_bits;
        let floor = tiles[tile].floor;
        if item < floor {
            continue;
        }
        var pair = Pair();
        if entry.pair != NONE {
            pair = pairs[entry.pair];
        }
        let command = Command(pair.first_piece, pair.pieces, pair.winding, item);

        let bucket = buckets[entry.bucket];
        var slot = bucket.first_entry;
        for (var other = bucket.first_entry; other < bucket.first_entry + bucket.entries; other++) {
            slot += u32(keys[other] < item);
        }
        commands[slot] = command;
        if item == floor {
            tiles[tile].first_command = slot;
        }
    }
}
