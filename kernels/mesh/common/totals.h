// The counters that the host reads back. `shaders/mesh/common/totals.wgsl` says what each is.
typedef struct {
    uint max_valence, used_points;
    uint splits, owners;
    uint edges, boundary_edges, non_manifold_edges, non_manifold_sample;
} Totals;
