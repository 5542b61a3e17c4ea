// Runs of neighbouring threads with equal keys. Without subgroups each thread is a run by itself.

struct Run {
    // This thread's place in it.
    rank: u32,
    length: u32,
}

fn run_of(thread: u32, key: u32) -> Run {
    return Run(0u, 1u);
}

fn from_first_of(run: Run, thread: u32, value: u32) -> u32 {
    return value;
}
