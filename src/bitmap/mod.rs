//! Bitmaps on a device: exact area resize, chains of pixel operations, and image files.

mod error;
#[cfg(feature = "image-files")]
mod file;
mod format;
mod image;
mod ops;
pub(crate) mod srgb;
mod storage;

pub use half::f16;

pub use self::image::Image;
pub use error::BitmapError;
#[cfg(feature = "image-files")]
pub use file::FileFormat;
pub use format::{Channels, Depth, Format, MAX_PIXELS, MAX_SIDE, Sample};
pub use ops::Op;
pub use storage::Bitmap;
