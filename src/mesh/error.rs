//! What can be wrong with a mesh.

/// What is wrong with a mesh, an operation on it or a mesh file. Elements count from zero.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum MeshError {
    /// An element refers to one that does not exist.
    #[error("{element} {index} refers to {target} {value}, but there are only {count}")]
    IndexOutOfRange {
        /// The kind of element that holds the index.
        element: &'static str,
        /// Which of them it is.
        index: usize,
        /// The kind of element that it refers to.
        target: &'static str,
        /// The index that it holds.
        value: u64,
        /// How many targets there are.
        count: usize,
    },

    /// An element holds a NaN or an infinity.
    #[error("{element} {index} is NaN or infinite")]
    NotFinite {
        /// The kind of element.
        element: &'static str,
        /// Which of them it is.
        index: usize,
    },

    /// A face has no loop, or no corner.
    #[error("face {face} has no outline")]
    EmptyFace {
        /// The face.
        face: usize,
    },

    /// A walk around a loop meets a half-edge that is taken before it is back at its first.
    #[error("loop {index} does not close: it runs into half-edge {edge}, which is already in use")]
    OpenLoop {
        /// The loop.
        index: usize,
        /// The half-edge that is met twice.
        edge: u32,
    },

    /// Two faces own one loop.
    #[error("loop {index} belongs to face {face} and to an earlier one")]
    SharedLoop {
        /// The loop.
        index: usize,
        /// The later face.
        face: usize,
    },

    /// A loop or half-edge is part of no face.
    #[error("{element} {index} belongs to no face")]
    Orphan {
        /// The kind of element.
        element: &'static str,
        /// Which of them it is.
        index: usize,
    },

    /// A count that must be at least one is zero.
    #[error("the number of {0} must be at least 1")]
    ZeroCount(&'static str),

    /// Catmull-Clark subdivision met an edge that more than two faces share.
    #[error(
        "Catmull-Clark cannot subdivide the non-manifold edge between points {} and {} \
         (counted from 0), which {faces} faces share", points[0], points[1]
    )]
    NonManifoldEdge {
        /// Its ends. Of several such edges, it is the one with the lowest half-edge.
        points: [u32; 2],
        /// How many half-edges lie on it.
        faces: u32,
    },

    /// An operation or file format that knows no holes met one.
    #[error("face {face} has a hole, which {what} does not allow")]
    Hole {
        /// The first face with a hole.
        face: usize,
        /// The operation or format.
        what: &'static str,
    },

    /// A transform leaves a point with no finite place.
    #[error("the transform sends point {point} to infinity")]
    SentToInfinity {
        /// The first such point.
        point: usize,
    },

    /// A file is damaged, cut short or of another format.
    #[error("not a readable {format} file: {reason}")]
    InvalidFile {
        /// The format that it was read as.
        format: &'static str,
        /// What is wrong, and at which line or element.
        reason: String,
    },

    /// A file format cannot hold a face of fewer than three corners.
    #[error("face {face} has fewer than 3 corners, which {format} does not allow")]
    TooFewCorners {
        /// The face.
        face: usize,
        /// The format.
        format: &'static str,
    },
}
