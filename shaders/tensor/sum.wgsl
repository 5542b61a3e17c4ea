// A thread for each segment of each line: its total, or its prefix sums in place.
// The values are blocks of `len` rows, and a row has an element of each of `lines`.

#import raster/common/grid
#import tensor/element

const SEGMENT = 32u;

const TOTAL = 0u;
const INCLUSIVE = 1u;
const EXCLUSIVE = 2u;
const KIND = 0u;

struct SumParams {
    len: u32,
    lines: u32,
    // In a line, and in all.
    segments: u32,
    count: u32,
}

@group(0) @binding(0) var<uniform> params: SumParams;
@group(0) @binding(1) var<storage, read_write> values: array<u32>;
// For prefix sums of lines that have several segments, the sum of those before each.
@group(0) @binding(2) var<storage, read_write> totals: array<u32>;

// OUTPUT is f32 or u64.
const LAST_WORD = OUTPUT % 2u;
const WORDS = LAST_WORD + 1u;

fn add(a: vec2u, b: vec2u) -> vec2u {
    return select(add_wide(a, b), vec2(bitcast<u32>(bitcast<f32>(a.x) + bitcast<f32>(b.x))), OUTPUT == F32);
}

@compute @workgroup_size(THREADS)
fn main(
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
) {
    for (var own = first_block(group) + thread; own < params.count; own += stride(groups)) {
        let first = own / params.lines % params.segments * SEGMENT;
        let top = own / params.lines / params.segments * params.len;
        var sum = vec2u();
        if KIND != TOTAL && params.segments > 1u {
            sum = vec2(totals[own * WORDS], totals[own * WORDS + LAST_WORD]);
        }
        for (var row = first; row < min(first + SEGMENT, params.len); row++) {
            let word = ((top + row) * params.lines + own % params.lines) * WORDS;
            let before = sum;
            sum = add(sum, vec2(values[word], values[word + LAST_WORD]));
            if KIND != TOTAL {
                let result = select(sum, before, KIND == EXCLUSIVE);
                values[word] = result.x;
                values[word + LAST_WORD] = result.y;
            }
        }
        if KIND == TOTAL {
            totals[own * WORDS] = sum.x;
            totals[own * WORDS + LAST_WORD] = sum.y;
        }
    }
}
