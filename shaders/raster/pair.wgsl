// A thread for each cell: gives every touched tile an empty pair. It also empties the tiles and
// their buckets.

#import raster/common/allocate

@group(0) @binding(2) var<storage, read_write> cells: array<Cell>;
// Each is a Pair.
@group(0) @binding(3) var<storage, read_write> pairs: array<Record>;
@group(0) @binding(4) var<storage, read_write> buckets: array<Bucket>;
@group(0) @binding(5) var<storage, read_write> tiles: array<Tile>;

@compute @workgroup_size(THREADS)
fn main(
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
) {
    for (var bucket = first_block(group) + thread; bucket < bucket_count(); bucket += stride(groups)) {
        buckets[bucket] = Bucket();
        if bucket < tile_count() {
            tiles[bucket] = Tile();
        }
    }

    let count = used(thread, CELLS, 0u, LATE_OVERFLOWS);
    for (var block = first_block(group); block < count; block += stride(groups)) {
        let cell = block + thread;
        var touched = 0u;
        if cell < count {
            touched = countOneBits(cells[cell].touched);
        }
        let first_pair = allocate_together(thread, PAIRS, touched, arrayLength(&pairs));
        if touched > 0u && first_pair != NONE {
            cells[cell].first_pair = first_pair;
            for (var pair = first_pair; pair < first_pair + touched; pair++) {
                pairs[pair] = Record();
            }
        }
    }
}
