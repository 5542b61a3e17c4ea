// A batch of filters, of which a launch runs one step each. `src/raster/filter/step.rs` explains
// the fields.

const LOAD = 0u;
const COPY = 1u;
const CONVERT = 2u;
const MATRIX = 3u;
const TRANSFER = 4u;
const BLEND = 5u;
const ARITHMETIC = 6u;
const GAUSSIAN = 7u;
const NARROW_BOX = 8u;
const WIDE_BOX = 9u;
const LEAST = 10u;
const GREATEST = 11u;
const EXTEND = 12u;
const CONVOLVE = 13u;
const DISPLACE = 14u;
const NOISE = 15u;
const LIGHTING = 16u;

const GAMMA = 0u;
const TABLE = 1u;
const DISCRETE = 2u;

const FLOOD = 0xffffffffu;
const RESULT = 0xffffffffu;

const THREADS = 256u;

struct Operand {
    crop: vec4i,
    color: vec2u,
    shift: vec2i,
    plane: u32,
}

struct FilterStep {
    operands: array<Operand, 2>,
    terms: vec4f,
    crop: vec4i,
    op: u32,
    mode: u32,
    output: u32,
    padding: u32,
}

struct FilterJob {
    size: vec2i,
    origin: vec2i,
    first_group: u32,
    groups: u32,
    first_step: u32,
    first_table: u32,
    first_texel: u32,
    first_sum: u32,
    first_word: u32,
    padding: u32,
}

struct Params {
    step_index: u32,
    jobs: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage> jobs: array<FilterJob>;
@group(0) @binding(2) var<storage> steps: array<FilterStep>;
// Each job's intermediate results: premultiplied, 16 bits a channel.
@group(0) @binding(3) var<storage, read_write> planes: array<vec2u>;
// For each job at a wide box, the prefix sums of its operand along the rows or the columns.
@group(0) @binding(4) var<storage, read_write> sums: array<vec4u>;

// The job that a workgroup belongs to, by binary search.
fn job_of(group: u32) -> FilterJob {
    var found = 0u;
    for (var count = params.jobs; count > 1u; count -= count / 2u) {
        let middle = found + count / 2u;
        found = select(found, middle, jobs[middle].first_group <= group);
    }
    return jobs[found];
}

fn contains(crop: vec4i, at: vec2i) -> bool {
    return all(at >= crop.xy) && all(at < crop.zw);
}

fn texel_index(job: FilterJob, at: vec2i) -> u32 {
    return u32(at.y * job.size.x + at.x);
}

fn plane_start(job: FilterJob, plane: u32) -> u32 {
    return job.first_texel + plane * u32(job.size.x * job.size.y);
}

// Where in `planes` an operand has its texel `at`, which lies within its crop.
fn operand_index(job: FilterJob, operand: Operand, at: vec2i) -> u32 {
    return plane_start(job, operand.plane) + texel_index(job, at - operand.shift);
}

fn to_levels(words: vec2u) -> vec4u {
    return (words.xxyy >> vec4u(0u, 16u, 0u, 16u)) & vec4u(0xffffu);
}

fn load_levels(job: FilterJob, operand: Operand, at: vec2i) -> vec4u {
    if !contains(operand.crop, at) {
        return vec4u();
    }
    if operand.plane == FLOOD {
        return to_levels(operand.color);
    }
    return to_levels(planes[operand_index(job, operand, at)]);
}

// A unit step along the axis of a blur.
fn blur_axis(mode: u32) -> vec2i {
    return select(vec2i(1i, 0i), vec2i(0i, 1i), mode == 1u);
}
