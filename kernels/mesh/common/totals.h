// What the host learns from a batch. `shaders/mesh/common/totals.wgsl` says what each is.
typedef struct {
    uint crowd, used_points;
    uint splits, owners;
    uint edges, boundary_edges, non_manifold_edges, non_manifold_sample;
} Totals;
