// A thread for a few texels: one step of each filter in a batch, from planes to a plane or, for
// its last step, to its result.

#import device/srgb
#import raster/filter/texel

@group(0) @binding(7) var source: texture_2d<f32>;

fn transfer(job: FilterJob, value: f32, curve: vec4f) -> f32 {
    if u32(curve.x) == GAMMA {
        return curve.y * select(pow(max(value, 1e-9), curve.z), value, curve.z == 1.0) + curve.w;
    }
    let first = job.first_table + u32(curve.y);
    let last = curve.z - 1.0;
    if u32(curve.x) == DISCRETE {
        return tables[first + u32(min(value * curve.z, last))];
    }
    let before = floor(value * last);
    return mix(tables[first + u32(before)], tables[first + u32(min(before + 1.0, last))], value * last - before);
}

fn gaussian(job: FilterJob, current: FilterStep, at: vec2i) -> vec4f {
    let deviation = current.terms.x;
    let radius = i32(ceil(3.0 * deviation));
    var sum = vec4f();
    var weights = 0.0;
    for (var along = -radius; along <= radius; along++) {
        let weight = exp(-0.5 * f32(along * along) / (deviation * deviation));
        sum += weight * load(job, current.operands[0], at + blur_axis(current.mode) * along);
        weights += weight;
    }
    return sum / weights;
}

// The box is cropped first, so that the loop tests nothing.
fn narrow_box_sum(job: FilterJob, current: FilterStep, at: vec2i) -> vec4u {
    let operand = current.operands[0];
    let axis = blur_axis(current.mode);
    let first = max(at - axis * i32(current.terms.x), operand.crop.xy);
    let extent = max(min(at + axis * i32(current.terms.y) + 1i, operand.crop.zw) - first, vec2i());
    let stride = texel_index(job, axis);
    var index = operand_index(job, operand, first);
    var sum = vec4u();
    for (var left = extent.x * extent.y; left > 0i; left--) {
        sum += to_levels(planes[index]);
        index += stride;
    }
    return sum;
}

// The sum of a line's texels up to and with the one at `end`.
fn sum_through(job: FilterJob, end: vec2i) -> vec4u {
    if any(end < vec2i()) {
        return vec4u();
    }
    return sums[job.first_sum + texel_index(job, min(end, job.size - 1i))];
}

fn wide_box_sum(job: FilterJob, current: FilterStep, at: vec2i) -> vec4u {
    let axis = blur_axis(current.mode);
    return sum_through(job, at + axis * i32(current.terms.y)) - sum_through(job, at - axis * (i32(current.terms.x) + 1i));
}

fn box_mean(current: FilterStep, sum: vec4u) -> vec4f {
    return vec4f(sum) / (65535.0 * f32(i32(current.terms.x) + i32(current.terms.y) + 1i));
}

// The operations that read one texel of each operand.
fn combine(job: FilterJob, current: FilterStep, first: vec4f, second: vec4f) -> vec4f {
    let straight = unpremultiply(first);
    let k = current.terms;
    switch current.op {
        case COPY: { return first; }
        case LEAST: { return min(first, second); }
        case GREATEST: { return max(first, second); }
        case CONVERT: {
            return premultiply(vec4f(select(linear_to_srgb(straight.rgb), srgb_to_linear(straight.rgb), current.mode == 1u), first.a));
        }
        case MATRIX: {
            let rows = mat4x4f(table_row(job, current, 0u), table_row(job, current, 1u), table_row(job, current, 2u), table_row(job, current, 3u));
            return premultiply(saturate(straight * rows + k));
        }
        case TRANSFER: {
            return premultiply(saturate(vec4f(
                transfer(job, straight.r, table_row(job, current, 0u)),
                transfer(job, straight.g, table_row(job, current, 1u)),
                transfer(job, straight.b, table_row(job, current, 2u)),
                transfer(job, straight.a, table_row(job, current, 3u)),
            )));
        }
        case BLEND: { return composite(first, second, current.mode); }
        case ARITHMETIC: { return k.x * first * second + k.y * first + k.z * second + k.w; }
        default: { return MAGENTA; }
    }
}

fn filtered(job: FilterJob, current: FilterStep, at: vec2i) -> vec4f {
    switch current.op {
        case LOAD: { return textureLoad(source, job.origin + at + vec2i(0i, i32(current.mode)), 0); }
        case GAUSSIAN: { return gaussian(job, current, at); }
        case NARROW_BOX: { return box_mean(current, narrow_box_sum(job, current, at)); }
        case WIDE_BOX: { return box_mean(current, wide_box_sum(job, current, at)); }
        default: { return combine(job, current, load(job, current.operands[0], at), load(job, current.operands[1], at)); }
    }
}

@compute @workgroup_size(THREADS)
fn main(@builtin(local_invocation_index) thread: u32, @builtin(workgroup_id) group: vec3u) {
    let job = job_of(group.x);
    let current = steps[job.first_step + params.step_index];
    let count = select(0u, u32(job.size.x * job.size.y), current.op < EXTEND);
    for (var index = first_index(job, group.x, thread); index < count; index += job.groups * THREADS) {
        var color = vec4f();
        if contains(current.crop, position_of(job, index)) {
            color = filtered(job, current, position_of(job, index));
        }
        store(job, current, index, color);
    }
}
