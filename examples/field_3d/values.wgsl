// A thread for each arrow: x, y and z, and then u, v and w of a swirl that rises in the middle.

@group(0) @binding(0) var<storage, read_write> arrows: array<array<f32, 6>>;

@compute @workgroup_size(216)
fn main(@builtin(local_invocation_index) index: u32) {
    let at = vec3f(vec3u(index % 6u, index / 6u % 6u, index / 36u)) - 2.5;
    arrows[index] = array(at.x, at.y, at.z, -at.y, at.x, 3.0 - length(at.xy));
}
