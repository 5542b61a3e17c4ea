//! What the operations on a mesh return.

use super::Mesh;
use crate::Buffer;

/// In [`Subdivision::first_new_points`], a half-edge that was not split.
pub const NO_POINT: u32 = u32::MAX;

/// Which half-edges meet at each point, and what lies beside each half-edge.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Adjacency {
    /// How many half-edges start at each point, up to the highest point in use.
    pub valences: Buffer<u32>,
    /// Where each of those points' groups begins in `point_edges`.
    pub first_edges: Buffer<u32>,
    /// The half-edges grouped by their start, and ascending within each group.
    pub point_edges: Buffer<u32>,
    /// For each half-edge, the lowest one that runs the opposite way, or itself if there is none.
    pub companions: Buffer<u32>,
    /// 1 for each half-edge that none runs opposite to, and 0 for the others.
    pub boundaries: Buffer<u32>,
    /// The face of each half-edge.
    pub edge_faces: Buffer<u32>,
}

/// A mesh with subdivided edges, and what it takes to carry attributes over to it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Subdivision {
    /// The new mesh. It shares the old one's face arrays, and has no edge selected.
    pub mesh: Mesh,
    /// For each old half-edge, the new one at its start. Those of its new points follow directly.
    pub edge_map: Buffer<u32>,
    /// For each old half-edge, the lowest of its edge's consecutive new points, or [`NO_POINT`].
    pub first_new_points: Buffer<u32>,
}

/// How many undirected edges a mesh has. Winding plays no part.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct EdgeCounts {
    /// All of them.
    pub edges: usize,
    /// Those with one half-edge.
    pub boundary: usize,
    /// Those with more than two half-edges.
    pub non_manifold: usize,
}
