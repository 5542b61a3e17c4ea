// A chain of operations, in place. Each thread reads a few pixels, takes them through the whole
// chain in registers and writes them back.

#import bitmap/format
#import device/srgb

const THREADS = 256u;
// A run is the fewest 16-byte quads that hold whole pixels. Each thread takes this many.
const RUNS = 1u;
const RUN_QUADS = select(1u, 3u, CHANNELS == 3u);
const RUN_PIXELS = RUN_QUADS * 128u / PIXEL_BITS;
// It is 4, 8 or 16.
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
const INSTRUCTIONS = 1u;

struct Params {
    runs: u32,
}

struct Instruction {
    operands: vec4f,
    code: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read_write> quads: array<vec4u>;
@group(0) @binding(2) var<storage> program: array<Instruction>;

// Pixels are visited by calls that are spelt out. With a loop that it does not unroll, a compiler
// moves these to memory, which is five times slower.
var<private> pixels: array<vec4f, PIXELS>;
var<private> held: array<vec4u, RUNS * RUN_QUADS>;

fn held_word(bit: u32) -> u32 {
    return held[bit / 128u][bit / 32u % 4u];
}

fn unpack(pixel: u32) {
    let bits = pixel * PIXEL_BITS + LANE_BITS;
    let words = vec4(held_word(bits.x), held_word(bits.y), held_word(bits.z), held_word(bits.w));
    let values = to_values(samples_at(words, bits));
    pixels[pixel] = select(values.xxxw, values, HAS_COLOR);
}

fn hold(bit: u32, sample: u32) {
    held[bit / 128u] |= select(vec4(0u), vec4(sample << (bit % 32u)), vec4(0u, 1u, 2u, 3u) == vec4(bit / 32u % 4u));
}

fn pack(pixel: u32) {
    let samples = to_samples(pixels[pixel]);
    let bits = pixel * PIXEL_BITS + LANE_BITS;
    hold(bits.r, samples.r);
    if HAS_COLOR {
        hold(bits.g, samples.g);
        hold(bits.b, samples.b);
    }
    if HAS_ALPHA {
        hold(bits.a, samples.a);
    }
}

// C's `pow`, where WGSL's leaves all but finite, positive bases undefined. `exponent` comes with
// whether it is whole, and whether it is odd.
fn power(base: vec3f, exponent: vec3f) -> vec3f {
    let above_subnormal = bitcast<vec3u>(base) - (1u << 23u);
    var result: vec3f;
    if max(max(above_subnormal.x, above_subnormal.y), above_subnormal.z) < INFINITY - (1u << 23u) {
        result = exp2(exponent.x * log2(base));
    } else {
        result = power_of_any(base, exponent);
    }
    return result;
}

fn power_of_any(base: vec3f, exponent: vec3f) -> vec3f {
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

fn is(code: u32, instruction: Instruction) -> bool {
    return (USED_CODES == (1u << code)) | (((USED_CODES & (1u << code)) != 0u) & (instruction.code == code));
}

fn execute(at: u32, instruction: Instruction) {
    let operands = instruction.operands;
    var pixel = pixels[at];
    if is(AFFINE, instruction) {
        pixel = vec4(pixel.rgb * operands.x + operands.y, pixel.a);
    } else if is(POWER, instruction) {
        pixel = vec4(power(pixel.rgb, operands.xyz), pixel.a);
    } else if is(MONOCHROME, instruction) {
        pixel = vec4(vec3(dot(pixel.rgb, operands.rgb)), pixel.a);
    } else if is(THRESHOLD, instruction) {
        pixel = larger(pixel, operands);
    } else if is(MATTE_INVERT, instruction) {
        pixel.a = 1.0 - pixel.a;
    } else if is(MATTE_COLOR_DIFF, instruction) {
        pixel = matte_color_diff(pixel, operands.x);
    } else if is(TO_LINEAR, instruction) {
        let scale = color_scale(pixel.a, operands.x != 0.0);
        pixel = vec4(srgb_to_linear(pixel.rgb / scale) * scale, pixel.a);
    } else if is(TO_SRGB, instruction) {
        let scale = color_scale(pixel.a, operands.x != 0.0);
        pixel = vec4(linear_to_srgb(pixel.rgb / scale) * scale, pixel.a);
    }
    pixels[at] = pixel;
}

fn unpack_four(first: u32) {
    unpack(first);
    unpack(first + 1u);
    unpack(first + 2u);
    unpack(first + 3u);
}

fn unpack_all() {
    unpack_four(0u);
    if PIXELS > 4u {
        unpack_four(4u);
    }
    if PIXELS > 8u {
        unpack_four(8u);
        unpack_four(12u);
    }
}

fn execute_four(first: u32, instruction: Instruction) {
    execute(first, instruction);
    execute(first + 1u, instruction);
    execute(first + 2u, instruction);
    execute(first + 3u, instruction);
}

fn execute_all(instruction: Instruction) {
    execute_four(0u, instruction);
    if PIXELS > 4u {
        execute_four(4u, instruction);
    }
    if PIXELS > 8u {
        execute_four(8u, instruction);
        execute_four(12u, instruction);
    }
}

fn pack_four(first: u32) {
    pack(first);
    pack(first + 1u);
    pack(first + 2u);
    pack(first + 3u);
}

fn pack_all() {
    pack_four(0u);
    if PIXELS > 4u {
        pack_four(4u);
    }
    if PIXELS > 8u {
        pack_four(8u);
        pack_four(12u);
    }
}

@compute @workgroup_size(THREADS)
fn main(@builtin(local_invocation_index) thread: u32, @builtin(workgroup_id) group: vec3u) {
    let first_run = group.x * THREADS * RUNS + thread;
    for (var i = 0u; i < RUNS * RUN_QUADS; i++) {
        let run = min(first_run + i / RUN_QUADS * THREADS, params.runs - 1u);
        held[i] = quads[run * RUN_QUADS + i % RUN_QUADS];
    }
    unpack_all();
    for (var i = 0u; i < INSTRUCTIONS; i++) {
        execute_all(program[i]);
    }
    held = array<vec4u, RUNS * RUN_QUADS>();
    pack_all();
    for (var i = 0u; i < RUNS * RUN_QUADS; i++) {
        let run = first_run + i / RUN_QUADS * THREADS;
        if run < params.runs {
            quads[run * RUN_QUADS + i % RUN_QUADS] = held[i];
        }
    }
}
