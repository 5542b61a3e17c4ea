// A thread for each pair and each bucket: turns their counts into ranges, and counts deep tiles.

#import raster/common/allocate

@group(0) @binding(2) var<storage, read_write> pairs: array<Pair>;
@group(0) @binding(3) var<storage, read_write> buckets: array<Bucket>;
@group(0) @binding(4) var<storage, read_write> tiles: array<Tile>;
@group(0) @binding(5) var<storage> commands: array<Command>;

// The entries of the workgroup's buckets before each thread's own.
var<workgroup> entries_before: array<u32, THREADS>;

fn reserve_pieces(thread: u32, pair: u32, pair_count: u32) {
    var pieces = 0u;
    if pair < pair_count {
        pieces = pairs[pair].pieces;
    }
    // There is room for as many sorted pieces as unsorted ones.
    let first_piece = allocate_together(thread, SORTED_PIECES, pieces, NONE);
    if pair < pair_count {
        pairs[pair].first_piece = first_piece;
    }
}

// A tile's buckets all fall in one workgroup, so their ranges follow one another.
fn reserve_entries(thread: u32, bucket: u32, pair_count: u32) {
    var entries = 0u;
    if bucket < bucket_count() {
        entries = buckets[bucket].entries;
    }
    let sums = workgroup_scan(thread, entries);
    entries_before[thread] = sums.before;
    let first_entry = allocate_scanned(thread, ENTRIES, sums, arrayLength(&commands));
    if bucket >= bucket_count() {
        return;
    }
    // `scatter` counts the entries again as it writes them.
    buckets[bucket] = Bucket(first_entry, 0u);
    let tile = bucket >> params.bucket_bits;
    if bucket == tile << params.bucket_bits {
        tiles[tile].first_command = first_entry;
    }
    if bucket + 1u == (tile + 1u) << params.bucket_bits {
        tiles[tile].end_command = first_entry + entries;
        if sums.before + entries - entries_before[thread + 1u - (1u << params.bucket_bits)] >= deep_tile(pair_count) {
            _ = allocate(DEEP_TILES, 1u, select(0u, NONE, (params.options & SPLITS_TILES) != 0u));
        }
    }
}

@compute @workgroup_size(THREADS)
fn main(
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
) {
    let bucket_end = (bucket_count() + THREADS - 1u) / THREADS * THREADS;
    let end = used(thread, PAIRS, bucket_end, (1u << ENTRIES) | (1u << DEEP_TILES));
    for (var block = first_block(group); block < end; block += stride(groups)) {
        if block < bucket_end {
            reserve_entries(thread, block + thread, end - bucket_end);
        } else {
            reserve_pieces(thread, block - bucket_end + thread, end - bucket_end);
        }
    }
}
