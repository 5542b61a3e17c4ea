//! The operations on the CPU back end.

mod adjacency;
mod grid;
mod reverse;
mod smooth;
mod subdivide;
mod topology;

pub use adjacency::{adjacency, edge_counts};
pub use grid::grid;
pub use reverse::reverse_faces;
pub use smooth::catmull_clark;
pub use subdivide::subdivide_edges;

use std::sync::atomic::AtomicU32;

use crate::loops::tabulate;
use crate::scan::Scanner;
use crate::{Buffer, Device};

/// The array that `fill` makes of `len` zeros, which many threads may change at once.
fn with_atomics(len: usize, fill: impl FnOnce(&[AtomicU32])) -> Vec<u32> {
    let cells = tabulate(len, |_| AtomicU32::new(0));
    fill(&cells);
    cells.into_iter().map(AtomicU32::into_inner).collect()
}

/// The exclusive prefix sum of `values`.
fn sums_before(values: Vec<u32>) -> Vec<u32> {
    let device = Device::cpu();
    let [sums, values] = [vec![0; values.len()], values].map(|v| Buffer::from_host(&device, v));
    Scanner::new(&device).exclusive(&values, &sums).expect("the buffers match");
    std::mem::take(&mut sums.on_host().write())
}
