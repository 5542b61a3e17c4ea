// A thread for each entry: finds its place in paint order by counting the earlier items in its
// bucket, and writes its command there. Most buckets are short, so this beats a sort. A long one
// goes to a whole workgroup, which sets a bit for each of its items and counts the bits.

#import raster/common/totals
#import scan/workgroup

@group(0) @binding(3) var<storage> pairs: array<Pair>;
@group(0) @binding(4) var<storage> buckets: array<Bucket>;
@group(0) @binding(5) var<storage> keys: array<u32>;
@group(0) @binding(6) var<storage> entries: array<Entry>;
@group(0) @binding(7) var<storage, read_write> tiles: array<Tile>;
@group(0) @binding(8) var<storage, read_write> commands: array<Command>;

// The items of a long bucket are ranked this many at a time.
const WORDS_EACH = 4u;
const BITSET_ITEMS = 32u * WORDS_EACH * THREADS;

var<workgroup> bitset: array<atomic<u32>, WORDS_EACH * THREADS>;
// The slot of the first item in each word.
var<workgroup> word_slots: array<u32, WORDS_EACH * THREADS>;

fn is_long(bucket: Bucket) -> bool {
    return bucket.entries > THREADS;
}

fn write_command(slot: u32, item: u32, entry: Entry, floor: u32) {
    var pair = Pair();
    if entry.pair != NONE {
        pair = pairs[entry.pair];
    }
    commands[slot] = Command(pair.first_piece, pair.pieces, pair.winding, item);
    if item == floor {
        tiles[entry.bucket >> params.bucket_bits].first_command = slot;
    }
}

fn order_entry(index: u32) {
    let item = keys[index];
    let entry = entries[index];
    let floor = tiles[entry.bucket >> params.bucket_bits].floor;
    let bucket = buckets[entry.bucket];
    if item >= floor && !is_long(bucket) {
        var slot = bucket.first_entry;
        for (var other = bucket.first_entry; other < bucket.first_entry + bucket.entries; other++) {
            slot += u32(keys[other] < item);
        }
        write_command(slot, item, entry, floor);
    }
}

// Fills in `word_slots` from `first_slot` on, and returns the slot after the last.
fn scan_bitset(thread: u32, first_slot: u32) -> u32 {
    var count = 0u;
    for (var own = 0u; own < WORDS_EACH; own++) {
        count += countOneBits(atomicLoad(&bitset[thread * WORDS_EACH + own]));
    }
    let sums = workgroup_scan(thread, count);
    var slot = first_slot + sums.before;
    for (var own = 0u; own < WORDS_EACH; own++) {
        word_slots[thread * WORDS_EACH + own] = slot;
        slot += countOneBits(atomicLoad(&bitset[thread * WORDS_EACH + own]));
    }
    return first_slot + sums.total;
}

// Every thread must call this together.
fn order_long_bucket(thread: u32, bucket: Bucket, floor: u32) {
    let end = bucket.first_entry + bucket.entries;
    let window = 1u << params.window_bits;
    var first_slot = bucket.first_entry;
    for (var first_item = 0u; first_item < window; first_item += BITSET_ITEMS) {
        for (var own = 0u; own < WORDS_EACH; own++) {
            atomicStore(&bitset[own * THREADS + thread], 0u);
        }
        workgroupBarrier();
        for (var index = bucket.first_entry + thread; index < end; index += THREADS) {
            let bit = (keys[index] & (window - 1u)) - first_item;
            if bit < BITSET_ITEMS {
                atomicOr(&bitset[bit / 32u], 1u << (bit % 32u));
            }
        }
        workgroupBarrier();
        first_slot = scan_bitset(thread, first_slot);
        workgroupBarrier();
        for (var index = bucket.first_entry + thread; index < end; index += THREADS) {
            let item = keys[index];
            let bit = (item & (window - 1u)) - first_item;
            if bit < BITSET_ITEMS && item >= floor {
                let earlier = atomicLoad(&bitset[bit / 32u]) & ((1u << (bit % 32u)) - 1u);
                write_command(word_slots[bit / 32u] + countOneBits(earlier), item, entries[index], floor);
            }
        }
        workgroupBarrier();
    }
}

@compute @workgroup_size(THREADS)
fn main(
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
) {
    // `fill` learns of a fault from its tile. The counters would cost each workgroup an atomic load.
    let failed_tiles = select(tile_count(), 0u, counters[FAULTS] == 0u);
    for (var tile = first_block(group) + thread; tile < failed_tiles; tile += stride(groups)) {
        tiles[tile].first_command = NONE;
    }

    let count = total(ENTRIES);
    for (var block = first_block(group); block < count; block += stride(groups)) {
        // A long bucket that begins in this block holds the block's last entry.
        let last = entries[min(block + THREADS, count) - 1u].bucket;
        let bucket = buckets[last];
        if block + thread < count {
            order_entry(block + thread);
        }
        if is_long(bucket) && bucket.first_entry >= block {
            order_long_bucket(thread, bucket, tiles[last >> params.bucket_bits].floor);
        }
    }
}
