//! Points and half-edge polygon meshes on a device.
//!
//! ```
//! use windrule::Device;
//! use windrule::mesh::{Grid, Mesh};
//!
//! let grid = Mesh::grid(&Device::auto()?, &Grid::new(1, 2))?;
//! grid.edge_selection().fill(1)?;
//! let finer = grid.subdivide_edges(1)?.mesh;
//! assert_eq!(finer.edge_points().read()?, [0, 6, 1, 7, 4, 8, 3, 9, 1, 10, 2, 11, 5, 12, 4, 7]);
//! assert_eq!(finer.catmull_clark(2)?.face_count(), 64);
//! # Ok::<(), windrule::Error>(())
//! ```
//!
//! [`MeshData`] describes the layout. Topology is the same on every back end and in every run, and
//! no operation is worse than *n* log *n*, whatever the valences and the sizes of the faces.

mod boundary;
mod cpu;
mod data;
mod error;
#[cfg(feature = "mesh-files")]
mod files;
mod gpu;
mod grid;
mod indices;
mod limits;
#[cfg(feature = "mesh-files")]
mod model;
pub mod points;
mod resident;
mod results;
mod validate;
mod workspace;

pub use boundary::Boundary;
pub use data::MeshData;
pub use error::MeshError;
#[cfg(feature = "mesh-files")]
pub use files::{FileFormat, Warning};
pub use grid::{Grid, Orientation};
pub use indices::Indices;
pub use limits::MAX_ELEMENTS;
#[cfg(feature = "mesh-files")]
pub use model::{Model, ModelData};
pub use resident::Mesh;
pub use results::{Adjacency, EdgeCounts, NO_POINT, Subdivision};
pub use workspace::Workspace;

/// x, y, z and a selection weight.
pub type Point = [f32; 4];
