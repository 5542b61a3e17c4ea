// How pixels lie in memory. In registers a pixel has four lanes: red or grey, green, blue, alpha.

#import bitmap/half

const CHANNELS = 4u;
const SAMPLE_BITS = 8u;
const IS_FLOAT = 0u;

const HAS_COLOR = CHANNELS >= 3u;
const HAS_ALPHA = CHANNELS % 2u == 0u;
const PIXEL_BITS = CHANNELS * SAMPLE_BITS;
// For integers, the level that stands for 1.
const TOP_LEVEL = 0xffffffffu >> (32u - SAMPLE_BITS);

// Where each lane's sample begins in a pixel. A lane that the format lacks repeats another's.
const LANE_BITS = min(vec4(0u, 1u, 2u, 3u), vec4(CHANNELS - 1u)) * SAMPLE_BITS;

fn lane_of(channel: u32) -> u32 {
    return select(channel, 3u, HAS_ALPHA && channel == CHANNELS - 1u);
}

// Takes each lane's sample from its word. Lanes that the format lacks are zero.
fn samples_at(words: vec4u, bits: vec4u) -> vec4u {
    return select(vec4(0u), (words >> (bits % 32u)) & vec4(TOP_LEVEL), vec4(true, HAS_COLOR, HAS_COLOR, HAS_ALPHA));
}

fn to_values(samples: vec4u) -> vec4f {
    if IS_FLOAT == 0u {
        // An exact part and a small rest give the correctly rounded quotient, which division on a
        // GPU need not. The first is multiplied as an integer, so no compiler can merge the two.
        const WHOLE = 0x1000000u / TOP_LEVEL;
        const REST = f32(0x1000000u % TOP_LEVEL) / f32(TOP_LEVEL);
        return (vec4f(samples * WHOLE) + vec4f(samples) * REST) * 0x1p-24f;
    }
    if SAMPLE_BITS == 16u {
        return from_halves(samples);
    }
    return bitcast<vec4f>(samples);
}

fn to_samples(values: vec4f) -> vec4u {
    if IS_FLOAT == 0u {
        let levels = round(select(vec4(0.0), saturate(values), values > vec4(0.0)) * f32(TOP_LEVEL));
        // Adding 2²³ leaves a whole number in the low bits, which is quicker than converting it.
        return bitcast<vec4u>(levels + 0x1p23f) & vec4(TOP_LEVEL);
    }
    if SAMPLE_BITS == 16u {
        return to_halves(values);
    }
    return bitcast<vec4u>(values);
}

// What the colours of a pixel have been multiplied by.
fn color_scale(alpha: f32, is_premultiplied: bool) -> f32 {
    return select(1.0, alpha, is_premultiplied && alpha != 0.0);
}
