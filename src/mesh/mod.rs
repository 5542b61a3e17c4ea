//! Mesh operations.

mod error;

pub use error::MeshError;
