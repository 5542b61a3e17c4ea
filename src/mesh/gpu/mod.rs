//! The order of each operation's kernels, and the arrays that pass between them.

mod adjacency;
mod grid;
mod operation;
mod reverse;
mod smooth;
mod subdivide;

pub use adjacency::{adjacency, edge_counts};
pub use grid::grid;
pub use operation::{Operation, launch_over};
pub use reverse::reverse_faces;
pub use smooth::catmull_clark;
pub use subdivide::subdivide_edges;

/// The most elements of a group that one thread goes through.
const RUN: u32 = 32;

/// An array of numbers of points, half-edges or faces, or of counts of them.
type Numbers = crate::device::gpu::Array<u32>;
