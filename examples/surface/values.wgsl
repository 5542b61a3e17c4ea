// sin r / r at 129 by 129 nodes, from -16 to 16.

@group(0) @binding(0) var<storage, read_write> heights: array<f32>;

@compute @workgroup_size(256)
fn main(@builtin(local_invocation_index) thread: u32) {
    for (var node = thread; node < arrayLength(&heights); node += 256u) {
        let radius = length(vec2f(vec2u(node % 129u, node / 129u)) / 4.0 - 16.0);
        heights[node] = select(sin(radius) / radius, 1.0, radius < 0.01);
    }
}
