// Every mesh kernel has a thread for each element. More elements than one launch can hold take
// several launches, from `first` to `end`.

#define THREADS 256u
// Stands for no point or half-edge.
#define NONE 0xffffffffu
// The most elements of a group that one thread goes through. Longer groups take further passes.
#define RUN 32u

// `shaders/mesh/common/params.wgsl` says what each is.
typedef struct {
    uint first, end;
    uint points, faces, half_edges;
    uint is_shuffled;
    uint splits_all, inserts, splits, owners;
    uint run;
    uint keeps_corners;
} Params;

// The thread's element. There is none at or past `params.end`.
INLINE uint element(Params params) {
    return params.first + global_index();
}

// A half-edge's place in traversal order.
INLINE uint position_of(Params params, const GLOBAL uint *positions, uint edge) {
    return params.is_shuffled ? positions[edge] : edge;
}

// In a smoothed mesh, the faces' points follow the old points and the edges'.
INLINE uint first_face_point(Params params) {
    return params.points + params.owners;
}

INLINE float4 with_weight(float4 point, float weight) {
    point.w = weight;
    return point;
}
