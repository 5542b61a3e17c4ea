#import mesh/common/span

// Stands for no point or half-edge.
const NONE = 0xffffffffu;
// The most elements of a group that one thread goes through. Longer groups take further passes.
const RUN = 32u;

struct Params {
    first: u32,
    end: u32,
    // The sizes of the input mesh.
    points: u32,
    faces: u32,
    half_edges: u32,
    // Nonzero if its half-edges are not numbered in traversal order.
    is_shuffled: u32,
    // Nonzero if every edge counts as selected.
    splits_all: u32,
    // The new points on each edge that is split.
    inserts: u32,
    // How many half-edges, and how many undirected edges, are split.
    splits: u32,
    owners: u32,
    // How many elements the passes so far have merged or summed into one.
    run: u32,
    // Nonzero if Catmull-Clark leaves a point of one face where it is.
    keeps_corners: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
