// Each thread takes four points, since it takes several loads in flight to fill the memory bus.
// Here `params.first` counts threads, and `params.end` counts points.

#define THREADS 256u
#define EACH_OF_FOUR(which) UNROLL for (uint which = 0; which < 4u; which++)

// They lie a workgroup apart, so that neighbouring threads read neighbouring points.
INLINE uint point_index(uint first, uint which) {
    return 4u * first + (4u * group_index() + which) * THREADS + thread_index();
}
