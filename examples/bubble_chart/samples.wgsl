// A thread for each sample. `figure.rs` names its parts.

const SEED = 2018u;

@group(0) @binding(0) var<storage, read_write> samples: array<array<f32, 8>>;

// From 0 to 1, and the same on every device.
fn random(sample: u32, part: u32) -> f32 {
    var bits = (SEED + 8u * sample + part) * 0x9e3779b9u;
    bits = (bits ^ (bits >> 16u)) * 0x85ebca6bu;
    bits = (bits ^ (bits >> 13u)) * 0xc2b2ae35u;
    return f32(bits >> 8u) / 16777216.0;
}

@compute @workgroup_size(64)
fn main(@builtin(local_invocation_index) index: u32) {
    if index < arrayLength(&samples) {
        let x = 0.1 * f32(index);
        let diameter = mix(20.0, 80.0, random(index, 0u));
        let alpha = random(index, 4u);
        samples[index] = array(x, cos(x), tan(x), diameter, random(index, 1u), random(index, 2u), random(index, 3u), alpha);
    }
}
