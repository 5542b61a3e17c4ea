// A thread for each seed of a field's streamlines, in two phases of each round.
// `src/chart/geometry/streamlines.rs` explains the method and the fields.

#import chart/common/columns

const TRIMS = 0u;
const TABLE_STEPS = 32u;
const LINE_STEPS = 160u;
const LINE_POSITIONS = 2u * LINE_STEPS + 2u;
const STEP_LENGTH = 0.2f;
const HEAD_REACH = 0.3f;
const TAKEN = 0xffffffffu;

struct Params {
    columns: Columns,
    nodes: vec2u,
    cells: vec2u,
    spacing: f32,
    first_claim: u32,
    seeds: u32,
    least_steps: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(5) var<storage> tables: array<vec2f>;
@group(0) @binding(6) var<storage, read_write> claims: array<atomic<u32>>;
@group(0) @binding(7) var<storage, read_write> lines: array<vec2u>;
@group(0) @binding(8) var<storage, read_write> heads: array<vec2u>;

// The place in the grid and the gain at a point of one axis, or -1.
fn look_up(first: u32, at: f32) -> vec2f {
    let steps = at * f32(TABLE_STEPS);
    let low = tables[first + u32(steps)];
    let high = tables[first + u32(steps) + 1u];
    return select(mix(low, high, fract(steps)), vec2f(-1.0), min(low.x, high.x) < 0.0);
}

// The way that the field points on the page, or zero.
fn direction_at(at: vec2f) -> vec2f {
    if any(at < vec2f()) || any(at >= vec2f(params.cells)) {
        return vec2f();
    }
    let x = look_up(0u, at.x);
    let y = look_up(params.cells.x * TABLE_STEPS + 1u, at.y);
    if min(x.x, y.x) < 0.0 {
        return vec2f();
    }
    let node = min(vec2u(vec2f(x.x, y.x)), params.nodes - 2u);
    let within = vec2f(x.x, y.x) - vec2f(node);
    var sum = vec2f();
    for (var corner = 0u; corner < 4u; corner++) {
        let offset = vec2u(corner % 2u, corner / 2u);
        let vector = load_position((node.y + offset.y) * params.nodes.x + node.x + offset.x);
        if !vector.is_shown {
            return vec2f();
        }
        let weights = select(1.0 - within, within, offset == vec2u(1u));
        sum += weights.x * weights.y * vector.pixels;
    }
    sum *= vec2f(x.y, y.y);
    let largest = max(abs(sum.x), abs(sum.y));
    return select(vec2f(), normalize(sum / largest), largest > 1e-30);
}

fn is_point(bits: vec2u) -> bool {
    return bits.x != NAN;
}

fn cell_at(bits: vec2u) -> u32 {
    let cell = min(vec2u(bitcast<vec2f>(bits) / params.spacing), params.cells - 1u);
    return cell.y * params.cells.x + cell.x;
}

// `way` is 1, or -1 as it wraps.
fn trace(start: vec2f, middle: u32, way: u32, claim: u32) {
    let signed_step = STEP_LENGTH * f32(i32(way));
    var at = start;
    for (var steps = 0u; steps <= LINE_STEPS; steps++) {
        let first = direction_at(at);
        let bits = bitcast<vec2u>(at * params.spacing);
        if all(first == vec2f()) || atomicMax(&claims[cell_at(bits)], claim) == TAKEN {
            return;
        }
        lines[middle + way * steps] = bits;
        // The midpoint method. At a sink or a source the line would turn back on itself.
        let second = direction_at(at + 0.5 * signed_step * first);
        if dot(first, second) < 0.7 {
            return;
        }
        at += signed_step * second;
    }
}

// How many steps lead on from the middle through cells that the line has won. Taking them as well
// ends a line that comes round to itself.
fn walk(middle: u32, way: u32, claim: u32, takes: bool) -> u32 {
    var cell = cell_at(lines[middle]);
    var steps = 0u;
    for (; steps < LINE_STEPS && is_point(lines[middle + way * (steps + 1u)]); steps++) {
        let next = cell_at(lines[middle + way * (steps + 1u)]);
        if next != cell && atomicLoad(&claims[next]) != claim {
            break;
        }
        cell = next;
        if takes {
            atomicStore(&claims[cell], TAKEN);
        }
    }
    return steps;
}

fn trim(seed: u32, middle: u32, claim: u32) {
    if !is_point(lines[middle]) {
        return;
    }
    let home = cell_at(lines[middle]);
    var kept = vec2u(1u, 0u);
    if atomicLoad(&claims[home]) == claim && walk(middle, 1u, claim, false) + walk(middle, ~0u, claim, false) >= params.least_steps {
        atomicStore(&claims[home], TAKEN);
        kept.y = middle + walk(middle, 1u, claim, true);
        kept.x = middle - walk(middle, ~0u, claim, true);
        let centre = kept.x + (kept.y - kept.x) / 2u;
        let at = bitcast<vec2f>(lines[centre]);
        let reach = HEAD_REACH * params.spacing * direction_at(at / params.spacing);
        heads[3u * seed] = bitcast<vec2u>(at - reach);
        heads[3u * seed + 1u] = bitcast<vec2u>(at + reach);
    }
    for (var index = middle - LINE_STEPS; index <= middle + LINE_STEPS; index++) {
        if index < kept.x || index > kept.y {
            lines[index] = vec2u(NAN);
        }
    }
}

@compute @workgroup_size(THREADS)
fn main(
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
) {
    for (var seed = first_block(group) + thread; seed < params.seeds; seed += stride(groups)) {
        let middle = seed * LINE_POSITIONS + LINE_STEPS;
        let claim = params.first_claim - seed;
        if is_point(heads[3u * seed]) {
            continue;
        }
        if TRIMS != 0u {
            trim(seed, middle, claim);
        } else {
            let start = tables[(params.cells.x + params.cells.y) * TABLE_STEPS + 2u + seed];
            trace(start, middle, 1u, claim);
            trace(start, middle, ~0u, claim);
        }
    }
}
