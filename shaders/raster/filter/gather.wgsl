// The same as `apply`, for the rarer steps. In a kernel of their own they cost a shadow neither
// registers nor the time to compile them.

#import raster/filter/lighting
#import raster/filter/noise
#import raster/filter/texel

const REPEAT = 1u;
const REFLECT = 2u;
const TEXEL_PARTS = 256i;

fn extended(current: FilterStep, texel: vec2i) -> vec2i {
    let tile = vec4i(current.terms * f32(TEXEL_PARTS));
    let corner = tile.xy;
    let size = vec2u(tile.zw - corner);
    let at = texel * TEXEL_PARTS + TEXEL_PARTS / 2i;
    // Mirrored into the positive numbers, where `%` means the same everywhere.
    let is_before = at < corner;
    let distance = vec2u(select(at - corner, corner - 1i - at, is_before));
    var within = min(select(distance, vec2u(), is_before), size - 1u);
    if current.mode == REPEAT {
        within = select(distance % size, size - 1u - distance % size, is_before);
    } else if current.mode == REFLECT {
        within = min(distance % (2u * size), 2u * size - 1u - distance % (2u * size));
    }
    return (corner + vec2i(within)) / TEXEL_PARTS;
}

fn convolved(job: FilterJob, current: FilterStep, at: vec2i) -> vec4f {
    let first = job.first_table + current.mode;
    let keeps_alpha = tables[first + 1u] != 0.0;
    let size = vec2u(current.terms.xy);
    var sum = vec4f(tables[first]);
    for (var tap = 0u; tap < size.x * size.y; tap++) {
        let color = load(job, current.operands[0], at - vec2i(current.terms.zw) + vec2i(vec2u(tap % size.x, tap / size.x)));
        sum += tables[first + 2u + tap] * select(color, unpremultiply(color), keeps_alpha);
    }
    return select(sum, premultiply(vec4f(saturate(sum.rgb), load(job, current.operands[0], at).a)), keeps_alpha);
}

fn displaced(job: FilterJob, current: FilterStep, at: vec2i) -> vec4f {
    let map = unpremultiply(load(job, current.operands[1], at));
    let by = current.terms.xy * (vec2f(map[u32(current.terms.z)], map[u32(current.terms.w)]) - 0.5);
    let corner = at + vec2i(floor(by));
    let part = by - floor(by);
    let input = current.operands[0];
    let above = mix(load(job, input, corner), load(job, input, corner + vec2i(1i, 0i)), part.x);
    let below = mix(load(job, input, corner + vec2i(0i, 1i)), load(job, input, corner + 1i), part.x);
    return mix(above, below, part.y);
}

fn gathered(job: FilterJob, current: FilterStep, at: vec2i) -> vec4f {
    switch current.op {
        case EXTEND: { return load(job, current.operands[0], extended(current, at)); }
        case CONVOLVE: { return convolved(job, current, at); }
        case DISPLACE: { return displaced(job, current, at); }
        case NOISE: { return perlin_noise(job, current, at); }
        case LIGHTING: { return lit_surface(job, current, at); }
        default: { return MAGENTA; }
    }
}

@compute @workgroup_size(THREADS)
fn main(@builtin(local_invocation_index) thread: u32, @builtin(workgroup_id) group: vec3u) {
    let job = job_of(group.x);
    let current = steps[job.first_step + params.step_index];
    let count = select(0u, u32(job.size.x * job.size.y), current.op >= EXTEND);
    for (var index = first_index(job, group.x, thread); index < count; index += job.groups * THREADS) {
        var color = vec4f();
        if contains(current.crop, position_of(job, index)) {
            color = gathered(job, current, position_of(job, index));
        }
        store(job, current, index, color);
    }
}
