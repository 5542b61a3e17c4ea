//! What can be wrong with a bitmap job.

use super::Channels;

/// What is wrong with a bitmap, an operation on it or an image file.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum BitmapError {
    /// A resize was given a source and a target of different formats.
    #[error("a resize cannot turn {from} into {to}")]
    FormatMismatch {
        /// The source's format.
        from: super::Format,
        /// The target's format.
        to: super::Format,
    },

    /// An operation's result does not fit the bitmap's channels.
    #[error("{operation} needs {needed} channels, but the bitmap is {found}")]
    MissingChannels {
        /// The operation's name.
        operation: &'static str,
        /// The channels that would do.
        needed: Channels,
        /// The bitmap's channels.
        found: Channels,
    },

    /// A crop reaches past the image.
    #[error(
        "a crop of {}x{} at {},{} is not within its {}x{} pixels",
        crop[0], crop[1], origin[0], origin[1], size[0], size[1]
    )]
    #[non_exhaustive]
    CropOutside {
        /// The crop's first column and row.
        origin: [u32; 2],
        /// The crop's width and height.
        crop: [u32; 2],
        /// The image's width and height.
        size: [u32; 2],
    },

    /// The bytes do not begin as any supported file does.
    #[error("not a PNG, JPEG, WebP, TIFF, TGA, GIF or EXR file")]
    UnknownFile,

    /// A file is truncated, damaged or of a kind that is not supported.
    #[error("not a readable {format} file: {reason}")]
    InvalidFile {
        /// The name of its format.
        format: &'static str,
        /// What is wrong with it.
        reason: String,
    },

    /// Colours cannot be converted from an image's profile.
    #[error("the colour profile cannot be applied: {reason}")]
    #[non_exhaustive]
    UnusableProfile {
        /// Why not.
        reason: String,
    },

    /// A file format cannot hold the image.
    #[error("cannot make a {format} file: {reason}")]
    Unwritable {
        /// The name of the format.
        format: &'static str,
        /// What stands in the way.
        reason: String,
    },
}
