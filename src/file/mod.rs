//! Writing files: replacing one safely, and encoding a frame as it is drawn.

#[cfg(feature = "image-files")]
mod frame;
mod replace;

#[cfg(feature = "image-files")]
pub use frame::FrameEncoder;
pub use replace::{remove_temporaries_then, replace, replace_with};
