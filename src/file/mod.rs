//! Writing files: replacing one safely, and encoding frames as they are drawn.

#[cfg(feature = "image-files")]
mod frame;
#[cfg(feature = "image-files")]
mod gif;
mod replace;

#[cfg(feature = "image-files")]
pub use self::gif::GifEncoder;
#[cfg(feature = "image-files")]
pub use frame::FrameEncoder;
pub use replace::{remove_temporaries_then, replace, replace_with};
