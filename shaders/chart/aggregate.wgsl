// Adds each row's quantity to the totals of its cell: column 2, or a channel of its colour in a table.

#import chart/common/modes
#import chart/common/totals

@group(0) @binding(5) var<storage> table: array<u32>;
@group(0) @binding(6) var<storage, read_write> totals: array<atomic<u32>>;

// Each mode's rows, and their extreme or the sums of their low and their high half words.
var<workgroup> mode_totals: array<array<atomic<u32>, 3>, THREADS>;

// A row as the second word of a cell's totals.
fn word_of(value: f32) -> u32 {
    var quantity = select(0.0, min(value, FULL_QUANTITY), value > 0.0);
    if params.colors != 0u {
        quantity = f32((table[min(u32(quantity), params.colors - 1u)] >> params.shift) & 0xffu) * (FULL_QUANTITY / 255.0);
    }
    return select(select(bitcast<u32>(quantity), ~bitcast<u32>(quantity), AGGREGATE == LEAST), u32(quantity), AGGREGATE == MEAN);
}

fn add_to_cell(cell: u32, rows: u32, low: u32, high: u32) {
    atomicAdd(&totals[3u * cell], rows);
    if AGGREGATE != MEAN {
        atomicMax(&totals[3u * cell + 1u], low);
        return;
    }
    let carried = high + u32(atomicAdd(&totals[3u * cell + 1u], low) > ~low);
    if carried > 0u {
        atomicAdd(&totals[3u * cell + 2u], carried);
    }
}

fn add_to_mode(slot: u32, word: u32) {
    atomicAdd(&mode_totals[slot][0], 1u);
    if AGGREGATE != MEAN {
        atomicMax(&mode_totals[slot][1], word);
    } else {
        atomicAdd(&mode_totals[slot][1], word & 0xffffu);
        atomicAdd(&mode_totals[slot][2], word >> 16u);
    }
}

@compute @workgroup_size(THREADS)
fn main(
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
) {
    for (var first = group.x * VOTING_ROWS; first < params.columns.rows; first += groups.x * VOTING_ROWS) {
        for (var word = 0u; word < 3u; word++) {
            atomicStore(&mode_totals[thread][word], 0u);
        }
        elect_modes(thread, first);
        for (var row = first + thread; row < min(first + VOTING_ROWS, params.columns.rows); row += THREADS) {
            let cell = cell_of(row);
            let value = load(2u, row);
            if cell == NO_CELL || !value.is_shown {
                continue;
            }
            let word = word_of(value.value);
            if mode_in(slot_of(cell)) == cell {
                add_to_mode(slot_of(cell), word);
            } else {
                add_to_cell(cell, 1u, word, 0u);
            }
        }
        workgroupBarrier();
        if mode_in(thread) != NO_CELL {
            let lows = atomicLoad(&mode_totals[thread][1]);
            let highs = atomicLoad(&mode_totals[thread][2]);
            add_to_cell(mode_in(thread), atomicLoad(&mode_totals[thread][0]), lows + (highs << 16u), (highs + (lows >> 16u)) >> 16u);
        }
    }
}
