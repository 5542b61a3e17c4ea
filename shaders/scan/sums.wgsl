// Scans move 32-bit words. They add them as integers, which wrap, unless this is set.
const SCAN_FLOATS = 0u;

// What a prefix sum tells one thread.
struct Sums {
    // The sum over the threads before it.
    before: u32,
    // The sum over all threads.
    total: u32,
}

fn scan_add(a: u32, b: u32) -> u32 {
    if SCAN_FLOATS != 0u {
        return bitcast<u32>(bitcast<f32>(a) + bitcast<f32>(b));
    }
    return a + b;
}
