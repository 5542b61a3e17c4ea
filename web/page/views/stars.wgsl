// Stars on ellipses that are each turned a little further than the last, and so crowd into two arms.
// `moveOnCpu` in stars.ts is the same in JavaScript.

@group(0) @binding(0) var<uniform> seconds: f32;
@group(0) @binding(1) var<storage, read_write> xs: array<f32>;
@group(0) @binding(2) var<storage, read_write> ys: array<f32>;

// Above 0, and up to 1.
fn random(seed: u32) -> f32 {
    var bits = seed * 0x9e3779b9u;
    bits = (bits ^ (bits >> 16u)) * 0x85ebca6bu;
    bits = (bits ^ (bits >> 13u)) * 0xc2b2ae35u;
    return f32((bits >> 8u) + 1u) / 16777216.0;
}

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let star = thread.x;
    if star >= arrayLength(&xs) {
        return;
    }
    let radius = -0.2 * log(random(4u * star + 1u) * random(4u * star + 2u));
    let phase = 6.2831853 * random(4u * star + 3u) + 0.3 * seconds / (radius + 0.2);
    let turn = 4.5 * radius + 0.25 * random(4u * star + 4u) - 0.15 * seconds;
    let along = radius * cos(phase);
    let across = 0.68 * radius * sin(phase);
    xs[star] = along * cos(turn) - across * sin(turn);
    ys[star] = along * sin(turn) + across * cos(turn);
}
