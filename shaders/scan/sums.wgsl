// What a prefix sum tells one thread.
struct Sums {
    // The sum over the threads before it.
    before: u32,
    // The sum over all threads.
    total: u32,
}
