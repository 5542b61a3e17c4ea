// A thread for each cell, then for each tile where it shows: writes an entry to the tile's bucket.

#import raster/common/spread
#import raster/common/totals

@group(0) @binding(2) var<storage> placements: array<Placement>;
@group(0) @binding(3) var<storage> draws: array<Draw>;
@group(0) @binding(4) var<storage> cells: array<Cell>;
@group(0) @binding(5) var<storage, read_write> buckets: array<SharedBucket>;
@group(0) @binding(6) var<storage, read_write> keys: array<u32>;
@group(0) @binding(7) var<storage, read_write> entries: array<Entry>;

// Whether the scene has layers.
const HAS_LAYERS = 1u;

fn nth_set_bit(bits: u32, n: u32) -> u32 {
    var bit = 0u;
    for (var jump = 16u; jump > 0u; jump /= 2u) {
        bit += select(0u, jump, countOneBits(bits & ((1u << (bit + jump)) - 1u)) <= n);
    }
    return bit;
}

fn write_entry(tile: u32, item: u32, pair: u32) {
    let bucket = bucket_index(tile, item);
    let slot = buckets[bucket].first_entry + atomicAdd(&buckets[bucket].entries, 1u);
    keys[slot] = item;
    entries[slot] = Entry(pair, bucket);
}

fn list_tile(cell: Cell, n: u32) {
    let bit = nth_set_bit(cell.touched | cell.solid, n);
    let pair = select(pair_index(cell.first_pair, cell.touched, bit), NONE, ((cell.solid >> bit) & 1u) != 0u);
    write_entry(cell.first_tile + bit, cell.item, pair);
    if HAS_LAYERS != 0u {
        // A layer is popped in exactly the tiles where it is pushed.
        let draw = placements[cell.item].draw;
        if (draws[draw].style & PUSH) != 0u {
            write_entry(cell.first_tile + bit, draws[draw].link, pair);
        }
    }
}

@compute @workgroup_size(THREADS)
fn main(grid: Grid) {
    let count = total(CELLS);
    for (var block = first_block(grid); block < count; block += stride(grid)) {
        let index = block + grid.thread;
        var shown = 0u;
        if index < count {
            shown = countOneBits(cells[index].touched | cells[index].solid);
        }
        let tasks = pool_tasks(grid.thread, shown);
        for (var number = grid.thread; number < tasks; number += THREADS) {
            let task = pooled_task(number);
            list_tile(cells[block + task.owner], task.index);
        }
    }
}
