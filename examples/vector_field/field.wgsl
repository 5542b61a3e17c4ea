// A thread for each arrow. The first four also write the points that the arrows run towards.

const TAU = 6.2831853;

@group(0) @binding(0) var<storage, read_write> arrows: array<vec4f>;
@group(0) @binding(1) var<storage, read_write> points: array<vec2u>;

@compute @workgroup_size(100)
fn main(@builtin(local_invocation_index) index: u32) {
    let position = vec2f(2u * vec2u(index % 10u, index / 10u) + 1u);
    arrows[index] = vec4f(position, sin(TAU * position / 10.0));
    if index < arrayLength(&points) {
        points[index] = 5u + 10u * vec2u(index / 2u, index % 2u);
    }
}
