//! The choices that an encoder leaves open.

/// How long a PNG, TIFF or EXR encoder works to make its file small. The pixels are the same.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Compression {
    /// A quarter of the time, for a drawing 1.5 to 3 times the size.
    Fast,
    /// About the size that other programs write, in half their time.
    #[default]
    Balanced,
    /// Ten to twenty times the time, for a drawing up to a fifth smaller.
    Best,
}

impl Compression {
    pub(super) fn deflate_level(self) -> flate2::Compression {
        flate2::Compression::new(match self {
            Self::Fast => 1,
            Self::Balanced => 6,
            Self::Best => 9,
        })
    }
}

/// Settings for [`Image::encode_with`](crate::bitmap::Image::encode_with).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EncodeOptions {
    pub(super) quality: u8,
    pub(super) compression: Option<Compression>,
}

impl EncodeOptions {
    /// Quality 90 and balanced compression, but an EXR's own method for an image that came from one.
    pub const fn new() -> Self {
        Self { quality: 90, compression: None }
    }

    /// From 1 to 100, for a format that [has one](super::FileFormat::has_quality).
    #[must_use]
    pub const fn with_quality(self, quality: u8) -> Self {
        Self { quality, ..self }
    }

    /// For a format that [has a choice](super::FileFormat::has_compression).
    #[must_use]
    pub const fn with_compression(self, compression: Compression) -> Self {
        Self { compression: Some(compression), ..self }
    }
}

impl Default for EncodeOptions {
    fn default() -> Self {
        Self::new()
    }
}
