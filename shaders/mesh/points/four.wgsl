// Each thread takes four points, since it takes several loads in flight to fill the memory bus.
// Here `params.first` counts threads, and `params.end` counts points.

#import mesh/common/span

// They lie a workgroup apart, so that neighbouring threads read neighbouring points.
fn four_points(thread: Thread) -> vec4u {
    let index = element(thread);
    return (index / THREADS * 4u + vec4(0u, 1u, 2u, 3u)) * THREADS + index % THREADS;
}
