// Every mesh kernel has a thread for each element. More elements than one launch can hold take
// several launches, so the kernel's `params` begin with `first` and `end`.

const THREADS = 256u;

struct Thread {
    @builtin(global_invocation_id) id: vec3u,
}

// The thread's element. There is none at or past `params.end`.
fn element(thread: Thread) -> u32 {
    return params.first + thread.id.x;
}
