// A thread for each half float: checks the built-in conversions against the bit arithmetic.

#import bitmap/half

@group(0) @binding(0) var<storage, read_write> faults: atomic<u32>;

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let halves = vec4(id.x, 0xffffu - id.x, id.x ^ 1u, id.x ^ 0x8000u);
    let exact = from_any_halves(halves);
    let widened = unpack_halves(halves);
    let widens = select(bitcast<vec4u>(widened) == bitcast<vec4u>(exact), is_nan(widened), is_nan(exact));
    // Every exponent, with ties towards both neighbours and values just past them.
    let floats = bitcast<vec4f>(vec4(id.x << 16u) | vec4(0u, 0x1000u, 0x1001u, 0x3000u));
    let narrowed = halves_of(pack_pairs(floats));
    let narrows = select(narrowed == to_any_halves(floats), (narrowed & vec4(0x7fffu)) > vec4(HALF_INFINITY), is_nan(floats));
    if !all(widens & narrows) {
        atomicAdd(&faults, 1u);
    }
}
