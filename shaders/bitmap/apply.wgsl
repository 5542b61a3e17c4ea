// A chain of operations, in place. Each thread reads a few pixels, takes them through the whole
// chain in registers and writes them back.

#import bitmap/format
#import bitmap/srgb

const THREADS = 256u;
// A run is the fewest 16-byte quads that hold whole pixels. Each thread takes this many.
const RUNS = 2u;
const RUN_QUADS = select(1u, 3u, CHANNELS == 3u);
const RUN_PIXELS = RUN_QUADS * 128u / PIXEL_BITS;
const PIXELS = RUNS * RUN_PIXELS;

const AFFINE = 0u;
const POWER = 1u;
const MONOCHROME = 2u;
const THRESHOLD = 3u;
const MATTE_INVERT = 4u;
const MATTE_COLOR_DIFF = 5u;
const TO_LINEAR = 6u;
const TO_SRGB = 7u;
// A bit for each code in the chain. The others are not compiled.
const USED_CODES = 0xffu;

struct Params {
    runs: u32,
    instructions: u32,
}

struct Instruction {
    operands: vec4f,
    code: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read_write> quads: array<vec4u>;
@group(0) @binding(2) var<storage> program: array<Instruction>;

var<private> pixels: array<vec4f, PIXELS>;

fn unpack_run(run: array<vec4u, RUN_QUADS>, first_pixel: u32) {
    for (var pixel = 0u; pixel < RUN_PIXELS; pixel++) {
        var samples = vec4(0u);
        for (var channel = 0u; channel < CHANNELS; channel++) {
            let bit = pixel * PIXEL_BITS + channel * SAMPLE_BITS;
            samples[lane_of(channel)] = sample_at(run[bit / 128u][bit / 32u % 4u], bit);
        }
        let values = to_values(samples);
        pixels[first_pixel + pixel] = select(values.xxxw, values, HAS_COLOR);
    }
}

fn pack_run(first_pixel: u32) -> array<vec4u, RUN_QUADS> {
    var run = array<vec4u, RUN_QUADS>();
    for (var pixel = 0u; pixel < RUN_PIXELS; pixel++) {
        let samples = to_samples(pixels[first_pixel + pixel]);
        for (var channel = 0u; channel < CHANNELS; channel++) {
            let bit = pixel * PIXEL_BITS + channel * SAMPLE_BITS;
            run[bit / 128u][bit / 32u % 4u] |= samples[lane_of(channel)] << (bit % 32u);
        }
    }
    return run;
}

// C's `pow`, where WGSL's leaves all but finite, positive bases undefined. `exponent` comes with
// whether it is whole, and whether it is odd.
fn power(base: vec3f, exponent: vec3f) -> vec3f {
    let size = bitcast<vec3u>(base) & vec3(~SIGN);
    let sign = bitcast<vec3u>(base) ^ size;
    let is_finite = size < vec3(INFINITY);
    let is_extreme = (size == vec3(0u)) | !is_finite;
    var bits = bitcast<vec3u>(exp2(exponent.x * log2_of(size)));
    bits = select(bits, select(vec3(0u), vec3(INFINITY), is_finite == vec3(exponent.x < 0.0)), is_extreme);
    bits |= select(vec3(0u), sign, exponent.z != 0.0);
    let has_no_root = (sign != vec3(0u)) & !is_extreme & vec3(exponent.y == 0.0);
    return bitcast<vec3f>(select(bits, vec3(INFINITY | (1u << 22u)), has_no_root | (size > vec3(INFINITY))));
}

// It takes the bits of a positive float, since a GPU may read a subnormal one as zero.
fn log2_of(bits: vec3u) -> vec3f {
    let is_subnormal = bits < vec3(1u << 23u);
    return log2(select(bitcast<vec3f>(bits), vec3f(bits), is_subnormal)) - select(vec3(0.0), vec3(149.0), is_subnormal);
}

fn larger(a: vec4f, b: vec4f) -> vec4f {
    return select(a, b, (a < b) | is_nan(a));
}

fn matte_color_diff(pixel: vec4f, limit: f32) -> vec4f {
    let matte = 1.0 - pixel.b + larger(pixel.rrrr, pixel.gggg).x;
    let blue = select(pixel.b, pixel.g, pixel.g < pixel.b || is_nan(pixel).b);
    return vec4(pixel.rg, blue, select(1.0, matte, pixel.b > limit && !is_nan(pixel).b));
}

fn evaluate(code: u32, operands: vec4f, pixel: vec4f) -> vec4f {
    let scale = color_scale(pixel.a, HAS_ALPHA && operands.x != 0.0);
    switch code {
        case AFFINE: { return vec4(pixel.rgb * operands.x + operands.y, pixel.a); }
        case POWER: { return vec4(power(pixel.rgb, operands.xyz), pixel.a); }
        case MONOCHROME: { return vec4(vec3(dot(pixel.rgb, operands.rgb)), pixel.a); }
        case THRESHOLD: { return larger(pixel, operands); }
        case MATTE_INVERT: { return vec4(pixel.rgb, 1.0 - pixel.a); }
        case MATTE_COLOR_DIFF: { return matte_color_diff(pixel, operands.x); }
        case TO_LINEAR: { return vec4(to_linear(pixel.rgb / scale) * scale, pixel.a); }
        default: { return vec4(from_linear(pixel.rgb / scale) * scale, pixel.a); }
    }
}

// With a constant `code`, this is one branch for the instruction and none for each pixel.
fn execute_if(code: u32, instruction: Instruction) {
    if ((USED_CODES >> code) & 1u) != 0u && instruction.code == code {
        for (var pixel = 0u; pixel < PIXELS; pixel++) {
            pixels[pixel] = evaluate(code, instruction.operands, pixels[pixel]);
        }
    }
}

fn execute(instruction: Instruction) {
    execute_if(AFFINE, instruction);
    execute_if(POWER, instruction);
    execute_if(MONOCHROME, instruction);
    execute_if(THRESHOLD, instruction);
    execute_if(MATTE_INVERT, instruction);
    execute_if(MATTE_COLOR_DIFF, instruction);
    execute_if(TO_LINEAR, instruction);
    execute_if(TO_SRGB, instruction);
}

@compute @workgroup_size(THREADS)
fn main(@builtin(local_invocation_index) thread: u32, @builtin(workgroup_id) group: vec3u) {
    let first_run = group.x * THREADS * RUNS + thread;
    // All loads go out before the first is needed.
    var runs: array<array<vec4u, RUN_QUADS>, RUNS>;
    for (var i = 0u; i < RUNS; i++) {
        for (var quad = 0u; quad < RUN_QUADS; quad++) {
            runs[i][quad] = quads[min(first_run + i * THREADS, params.runs - 1u) * RUN_QUADS + quad];
        }
    }
    for (var i = 0u; i < RUNS; i++) {
        unpack_run(runs[i], i * RUN_PIXELS);
    }
    for (var i = 0u; i < params.instructions; i++) {
        execute(program[i]);
    }
    for (var i = 0u; i < RUNS; i++) {
        let at = first_run + i * THREADS;
        if at < params.runs {
            let run = pack_run(i * RUN_PIXELS);
            for (var quad = 0u; quad < RUN_QUADS; quad++) {
                quads[at * RUN_QUADS + quad] = run[quad];
            }
        }
    }
}
