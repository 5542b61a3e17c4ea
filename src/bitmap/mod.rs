//! Bitmap operations.

mod error;

pub use error::BitmapError;
