// The counters that the host reads back. It starts at zero.
struct Totals {
    // The highest valence, if it is over RUN.
    max_valence: atomic<u32>,
    // One more than the highest point that a half-edge starts at.
    used_points: u32,
    splits: u32,
    owners: u32,
    edges: atomic<u32>,
    boundary_edges: atomic<u32>,
    non_manifold_edges: atomic<u32>,
    // The complement of the lowest half-edge on a non-manifold edge.
    non_manifold_sample: atomic<u32>,
}

@group(0) @binding(9) var<storage, read_write> totals: Totals;
