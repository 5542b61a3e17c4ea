//! Bitmaps on a device: exact area resize, chains of pixel operations, and image files.
//!
//! ```
//! use windrule::Device;
//! use windrule::bitmap::{Bitmap, Channels, Image, Op, ResizeOptions};
//!
//! let image = Image::from_samples(3, 1, Channels::Gray, &[0_u8, 90, 240])?;
//! let bitmap = Bitmap::from_image(&Device::auto()?, &image)?;
//! let mut small = bitmap.resized(2, 1, &ResizeOptions::new())?;
//! small.apply(&[Op::Multiply(0.5), Op::Invert])?;
//! assert_eq!(small.read()?.bytes(), [240, 160]);
//! # Ok::<(), windrule::Error>(())
//! ```

mod edit;
mod error;
#[cfg(feature = "image-files")]
mod file;
mod format;
mod image;
mod ops;
mod processor;
mod resize;
pub(crate) mod srgb;
mod storage;

pub use half::f16;

pub use self::image::Image;
pub use edit::Edit;
pub use error::BitmapError;
#[cfg(feature = "svg")]
pub(crate) use file::Reader;
#[cfg(feature = "image-files")]
pub use file::{Compression, EncodeOptions, FileFormat};
#[cfg(feature = "image-files")]
pub(crate) use file::{PngHeader, RowSink};
pub(crate) use format::with_sample;
pub use format::{Channels, Depth, Format, MAX_PIXELS, MAX_SIDE, Sample};
pub use ops::Op;
pub use processor::{MAX_OPS, Processor};
pub use resize::ResizeOptions;
pub(crate) use resize::resize_bytes;
pub use storage::Bitmap;
