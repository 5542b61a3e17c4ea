// Reading a step's operands and tables, and writing its texels.

#import raster/common/mix
#import raster/filter/step

@group(0) @binding(5) var<storage> tables: array<f32>;
@group(0) @binding(6) var<storage, read_write> texels: array<u32>;

// What an operation without a case would paint. A test sees to it that there is none.
const MAGENTA = vec4f(1.0, 0.0, 1.0, 1.0);

fn load(job: FilterJob, operand: Operand, at: vec2i) -> vec4f {
    return vec4f(load_levels(job, operand, at)) / 65535.0;
}

// Four values of a step's table.
fn table_row(job: FilterJob, current: FilterStep, row: u32) -> vec4f {
    let first = job.first_table + current.mode + 4u * row;
    return vec4f(tables[first], tables[first + 1u], tables[first + 2u], tables[first + 3u]);
}

// A thread's texels go from here to the end of the plane, by `job.groups * THREADS`.
fn first_index(job: FilterJob, group: u32, thread: u32) -> u32 {
    return (group - job.first_group) * THREADS + thread;
}

fn position_of(job: FilterJob, index: u32) -> vec2i {
    return vec2i(vec2u(index % u32(job.size.x), index / u32(job.size.x)));
}

fn store(job: FilterJob, current: FilterStep, index: u32, color: vec4f) {
    let levels = vec4u(clamp(color, vec4f(), vec4f(saturate(color.a))) * 65535.0 + 0.5);
    let words = levels.xz | (levels.yw << vec2u(16u));
    if current.output == RESULT {
        texels[job.first_word + 2u * index] = words.x;
        texels[job.first_word + 2u * index + 1u] = words.y;
    } else {
        planes[plane_start(job, current.output) + index] = words;
    }
}
