// A thread for each run of squares in a row of a grid. It counts the run's segments at every level,
// and after a prefix sum writes those of one level. `tables` has the nodes' places in pixels.

#import chart/common/squares

const WRITES = 0u;
const RUN = 16u;
// So many segments of each level go to the host, which places the labels.
const SAMPLED_SEGMENTS = 64u;

// For each level and run: its number of segments, or after the sum its first one.
@group(0) @binding(6) var<storage, read_write> slots: array<u32>;
// Two ends and a gap for each segment.
@group(0) @binding(7) var<storage, read_write> positions: array<vec2u>;
@group(0) @binding(8) var<storage, read_write> samples: array<vec4f>;

fn write_run(first: vec2u, end: u32, run: u32, runs: u32) {
    let level = tables[params.level];
    let first_slot = slots[params.level * runs];
    let spacing = (slots[(params.level + 1u) * runs] - first_slot) / SAMPLED_SEGMENTS + 1u;
    let end_slot = slots[params.level * runs + run + 1u] - first_slot;
    var slot = slots[params.level * runs + run] - first_slot;
    for (var node = first; node.x < end && slot < end_slot; node.x++) {
        let square = load_square(node);
        let at = params.levels + vec2u(node.x, params.nodes.x + node.y);
        let low = vec2f(tables[at.x], tables[at.y]).xyxy;
        let high = vec2f(tables[at.x + 1u], tables[at.y + 1u]).xyxy;
        let falling = select(0u, falling_sides(square.values, level), square.is_shown);
        for (var sides = falling; sides != 0u && slot < end_slot; sides &= sides - 1u) {
            let ends = mix(low, high, segment_from(square.values, level, firstTrailingBit(sides)));
            positions[3u * slot] = bitcast<vec2u>(ends.xy);
            positions[3u * slot + 1u] = bitcast<vec2u>(ends.zw);
            if slot % spacing == 0u {
                samples[params.level * SAMPLED_SEGMENTS + slot / spacing] = ends;
            }
            slot++;
        }
    }
}

@compute @workgroup_size(THREADS)
fn main(
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
) {
    let runs_across = (params.nodes.x + RUN - 2u) / RUN;
    let runs = runs_across * (params.nodes.y - 1u);
    for (var run = first_block(group) + thread; run < runs; run += stride(groups)) {
        let first = vec2u(run % runs_across * RUN, run / runs_across);
        let end = min(first.x + RUN, params.nodes.x - 1u);
        if WRITES != 0u {
            write_run(first, end, run, runs);
            continue;
        }
        for (var node = first; node.x < end; node.x++) {
            let square = load_square(node);
            for (var level = square.levels.x; level < square.levels.y; level++) {
                slots[level * runs + run] += countOneBits(falling_sides(square.values, tables[level]));
            }
        }
    }
}
