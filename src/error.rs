//! The error type of the whole library.

use crate::device::Backend;

/// A `Result` whose error is [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a job could not be done.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The back end cannot run on this machine or in this build.
    #[error("the {backend} back end is unavailable: {reason}")]
    Unavailable {
        /// The back end that was asked for.
        backend: Backend,
        /// What is missing.
        reason: String,
    },

    /// The back end cannot do this. The CPU back end can do everything, and wgpu all but
    /// arithmetic on 64-bit floats.
    #[error("the {backend} back end does not support {feature}")]
    Unsupported {
        /// What the job needs, such as "filters".
        feature: &'static str,
        /// The back end that lacks it.
        backend: Backend,
    },

    /// The device is gone, and everything on it. Open a new one.
    #[error("the device was lost: {0}")]
    DeviceLost(String),

    /// The driver refused or mishandled valid work.
    #[error("the GPU driver failed: {0}")]
    Driver(String),

    /// An allocation failed.
    #[error("out of memory while allocating {bytes} bytes for {what}")]
    OutOfMemory {
        /// What the memory was for.
        what: &'static str,
        /// The size of the allocation.
        bytes: u64,
    },

    /// The job is past a limit of the library or the device.
    #[error("{what}: {requested} is over the limit of {limit}")]
    LimitExceeded {
        /// The quantity that is limited, with its unit.
        what: &'static str,
        /// What the job needs.
        requested: u64,
        /// The most that is allowed.
        limit: u64,
    },

    /// The frame needs a work buffer larger than the device can bind. A smaller frame needs less,
    /// and [`Renderer::render_bands`](crate::Renderer::render_bands) splits one as needed.
    #[error("the frame needs {requested} bytes of {buffer}, and the device can bind {limit}")]
    FrameTooComplex {
        /// What the buffer holds.
        buffer: &'static str,
        /// The bytes that it needs.
        requested: u64,
        /// The most that it can have.
        limit: u64,
    },

    /// A caller's texture cannot be used as asked.
    #[error("unsuitable target: {0}")]
    UnsupportedTarget(String),

    /// A caller's wgpu buffer cannot be used.
    #[error("unsuitable buffer: {0}")]
    UnsupportedBuffer(String),

    /// A shared buffer's turns did not alternate.
    #[error("the shared buffer was {0}")]
    OutOfTurn(&'static str),

    /// A resource of one device was given to another.
    #[error("the {0} belongs to another device")]
    WrongDevice(&'static str),

    /// A frame was given to a renderer other than the one that submitted it.
    #[error("the frame was submitted by another renderer")]
    WrongRenderer,

    /// A range of elements runs past the end of its buffer.
    #[error("{count} elements at offset {offset} do not fit in a buffer of {len}")]
    OutOfRange {
        /// The first element of the range.
        offset: usize,
        /// The length of the range.
        count: usize,
        /// The length of the buffer.
        len: usize,
    },

    /// Buffers that must be equally long are not.
    #[error("{what} has {found} elements where {expected} are needed")]
    LengthMismatch {
        /// The buffer whose length is off.
        what: &'static str,
        /// The length it should have.
        expected: usize,
        /// The length it has.
        found: usize,
    },

    /// A 64-bit index does not fit the 32 bits that devices use.
    #[error("element {position} is the index {index}, which does not fit in 32 bits")]
    IndexTooLarge {
        /// Where it is in its array.
        position: usize,
        /// Its value.
        index: u64,
    },

    /// A width or height is zero.
    #[error("a size of {width}x{height} has no pixels")]
    EmptySize {
        /// The width that was asked for.
        width: u32,
        /// The height that was asked for.
        height: u32,
    },

    /// A call that built the scene cannot be drawn.
    #[error("call {index} of the scene: {fault}")]
    InvalidScene {
        /// Which call on the scene, counted from zero.
        index: usize,
        /// What is wrong with it.
        fault: SceneFault,
    },

    /// A font cannot be read.
    #[error("not a readable font: {0}")]
    InvalidFont(String),

    /// A browser has text to set, and `text::set_fallback_font` has not been called.
    #[error("there is text to set, and the fallback font has not been loaded")]
    NoFont,

    /// A PDF cannot be put together.
    #[error("cannot make a PDF file: {0}")]
    Pdf(String),

    /// A window cannot be opened or drawn into.
    #[error("cannot show a window: {0}")]
    Window(String),

    /// A size in a device buffer makes a visible instance too large to draw.
    #[error("an instance of a series reaches over {limit} pixels from its position")]
    InstanceTooLarge {
        /// The most that is allowed, in pixels.
        limit: u32,
    },

    /// The named argument or option is NaN or infinite.
    #[error("the {0} is NaN or infinite")]
    NotFinite(&'static str),

    /// A bitmap, an operation on it or an image file is not valid.
    #[error(transparent)]
    Bitmap(#[from] crate::bitmap::BitmapError),

    /// A tensor or an operation on it is not valid.
    #[error(transparent)]
    Tensor(#[from] crate::tensor::TensorError),

    /// A mesh, an operation on it or a mesh file is not valid.
    #[error(transparent)]
    Mesh(#[from] crate::mesh::MeshError),

    /// A figure cannot be drawn or saved.
    #[cfg(feature = "chart")]
    #[error(transparent)]
    Chart(#[from] crate::chart::ChartError),

    /// A table cannot be read or plotted.
    #[cfg(feature = "table")]
    #[error(transparent)]
    Table(#[from] crate::table::TableError),

    /// The input is not an SVG that can be read.
    #[error("not a readable SVG: {0}")]
    InvalidSvg(String),

    /// A file or a stream cannot be written.
    #[error("{reason}")]
    #[non_exhaustive]
    Io {
        /// The system's category for it.
        kind: std::io::ErrorKind,
        /// The system's words for it.
        reason: String,
    },
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::Io { kind: error.kind(), reason: error.to_string() }
    }
}

/// What is wrong with one call on a [`Scene`](crate::Scene).
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SceneFault {
    /// The named input holds a NaN or an infinity.
    #[error("its {0} is NaN or infinite")]
    NotFinite(&'static str),
    /// The named input is below zero.
    #[error("its {0} is negative")]
    Negative(&'static str),
    /// The named feature cannot be drawn.
    #[error("{0} cannot be drawn")]
    Unsupported(&'static str),
    /// A layer was pushed and never popped.
    #[error("its layer is never popped")]
    UnclosedLayer,
    /// A layer was popped when none was open.
    #[error("there is no layer to pop")]
    NoOpenLayer,
    /// A mask was begun outside a group, or twice in one.
    #[error("a mask must begin directly inside a group, and only once")]
    MisplacedMask,
}

impl Error {
    /// Passes if `requested` is at most `limit`.
    pub(crate) fn check_limit(what: &'static str, requested: u64, limit: u64) -> Result<()> {
        if requested > limit {
            return Err(Self::LimitExceeded { what, requested, limit });
        }
        Ok(())
    }
}
