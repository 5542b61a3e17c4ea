//! How Catmull-Clark subdivision treats the rim of an open mesh.

/// What [Catmull-Clark subdivision](super::Mesh::catmull_clark_with) makes of a boundary.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Boundary {
    /// A cubic B-spline, which rounds its corners.
    #[default]
    Smooth,
    /// The same, but a point that only one face has stays put. A grid stays a rectangle.
    KeepCorners,
}
