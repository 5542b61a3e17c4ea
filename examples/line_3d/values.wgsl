// x, y and z along a spiral that narrows as it rises, and then its radius.

@group(0) @binding(0) var<storage, read_write> points: array<vec4f>;

@compute @workgroup_size(256)
fn main(@builtin(local_invocation_index) thread: u32) {
    for (var row = thread; row < arrayLength(&points); row += 256u) {
        let z = 1.0 + f32(row) / 200.0;
        points[row] = vec4f(cos(8.0 * z) / z, sin(8.0 * z) / z, z, 1.0 / z);
    }
}
