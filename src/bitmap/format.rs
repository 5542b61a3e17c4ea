//! How pixels lie in memory.

use std::fmt;

use bytemuck::Pod;
use half::f16;
use half::slice::HalfFloatSliceExt;

use crate::device::gpu::Kernel;
use crate::{Alpha, Error, Result};

/// The longest side of a bitmap or an image, in pixels.
pub const MAX_SIDE: u32 = 1 << 20;
/// The most pixels in a bitmap or an image. A device's memory may allow fewer.
pub const MAX_PIXELS: u64 = 1 << 30;

/// The shortest run of bytes that is both whole 16-byte quads and whole pixels, in every format.
pub(super) const PADDING_BYTES: u64 = 48;

/// The type of one sample. Integers stand for the range from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Depth {
    /// `u8`.
    U8,
    /// `u16`.
    U16,
    /// [`f16`](struct@f16), IEEE binary16.
    F16,
    /// `f32`.
    F32,
}

impl Depth {
    /// The size of one sample.
    pub const fn bytes(self) -> usize {
        match self {
            Self::U8 => 1,
            Self::U16 | Self::F16 => 2,
            Self::F32 => 4,
        }
    }

    /// Whether samples may lie outside the range from 0 to 1.
    pub const fn is_float(self) -> bool {
        matches!(self, Self::F16 | Self::F32)
    }
}

/// The samples of one pixel, in their order in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Channels {
    /// One sample.
    Gray = 1,
    /// Grey, then alpha.
    GrayAlpha,
    /// Red, green and blue.
    Rgb,
    /// Red, green, blue and alpha.
    Rgba,
}

impl Channels {
    pub(super) const fn new(has_color: bool, has_alpha: bool) -> Self {
        match (has_color, has_alpha) {
            (false, false) => Self::Gray,
            (false, true) => Self::GrayAlpha,
            (true, false) => Self::Rgb,
            (true, true) => Self::Rgba,
        }
    }

    /// How many there are.
    pub const fn count(self) -> usize {
        self as usize
    }

    /// Whether there are red, green and blue.
    pub const fn has_color(self) -> bool {
        matches!(self, Self::Rgb | Self::Rgba)
    }

    /// Whether the last one is alpha.
    pub const fn has_alpha(self) -> bool {
        matches!(self, Self::GrayAlpha | Self::Rgba)
    }

    /// Red, green, blue and alpha of a pixel. Grey is all three colours, and opaque by default.
    #[inline]
    pub(super) fn load<T: Sample>(self, pixel: &[T]) -> [f32; 4] {
        let at = |channel: usize| pixel[channel].to_value();
        match self {
            Self::Gray => [at(0), at(0), at(0), 1.0],
            Self::GrayAlpha => [at(0), at(0), at(0), at(1)],
            Self::Rgb => [at(0), at(1), at(2), 1.0],
            Self::Rgba => [at(0), at(1), at(2), at(3)],
        }
    }

    /// Which of red, green, blue and alpha each sample holds.
    #[inline]
    pub(super) const fn lanes(self) -> &'static [usize] {
        match self {
            Self::Gray => &[0],
            Self::GrayAlpha => &[0, 3],
            Self::Rgb => &[0, 1, 2],
            Self::Rgba => &[0, 1, 2, 3],
        }
    }
}

impl fmt::Display for Channels {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["grey", "grey-alpha", "RGB", "RGBA"][self.count() - 1])
    }
}

/// What a pixel is made of. Pixels are interleaved and rows are tightly packed, top row first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    pub(super) channels: Channels,
    pub(super) depth: Depth,
    pub(super) alpha: Alpha,
}

impl Format {
    /// A format whose alpha, if it has any, is straight.
    pub const fn new(channels: Channels, depth: Depth) -> Self {
        Self { channels, depth, alpha: Alpha::Straight }
    }

    /// Says how the colours relate to alpha. A format without alpha stays as it is.
    #[must_use]
    pub const fn with_alpha(self, alpha: Alpha) -> Self {
        if self.channels.has_alpha() { Self { alpha, ..self } } else { self }
    }

    /// The samples of a pixel.
    pub const fn channels(self) -> Channels {
        self.channels
    }

    /// The type of a sample.
    pub const fn depth(self) -> Depth {
        self.depth
    }

    /// How the colours relate to alpha.
    pub const fn alpha(self) -> Alpha {
        self.alpha
    }

    /// The size of one pixel.
    pub const fn pixel_bytes(self) -> usize {
        self.channels.count() * self.depth.bytes()
    }

    /// Sets the constants of `shaders/bitmap/format.wgsl`.
    pub(crate) fn specialise(self, kernel: Kernel, has_exact_halves: bool) -> Kernel {
        kernel
            .with("CHANNELS", self.channels.count() as u32)
            .with("SAMPLE_BITS", 8 * self.depth.bytes() as u32)
            .with("IS_FLOAT", self.depth.is_float().into())
            .with("EXACT_BUILT_INS", (self.depth == Depth::F16 && has_exact_halves).into())
    }

    #[cfg(test)]
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        let channels = [Channels::Gray, Channels::GrayAlpha, Channels::Rgb, Channels::Rgba];
        let depths = [Depth::U8, Depth::U16, Depth::F16, Depth::F32];
        itertools::iproduct!(channels, depths, [Alpha::Straight, Alpha::Premultiplied])
            .map(|(channels, depth, alpha)| Self::new(channels, depth).with_alpha(alpha))
    }

    pub(super) fn is_premultiplied(self) -> bool {
        self.alpha == Alpha::Premultiplied
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let alpha = if self.is_premultiplied() { "premultiplied " } else { "" };
        write!(f, "{alpha}{} {:?}", self.channels, self.depth)
    }
}

/// A size within the limits, and a format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Layout {
    pub width: u32,
    pub height: u32,
    pub format: Format,
}

impl Layout {
    pub fn new(width: u32, height: u32, format: Format) -> Result<Self> {
        if width == 0 || height == 0 {
            return Err(Error::EmptySize { width, height });
        }
        let (side, pixels) = (width.max(height).into(), u64::from(width) * u64::from(height));
        Error::check_limit("pixels along one side of an image", side, MAX_SIDE.into())?;
        Error::check_limit("pixels in an image", pixels, MAX_PIXELS)?;
        let bytes = pixels * format.pixel_bytes() as u64;
        Error::check_limit("bytes in an image", bytes, isize::MAX as u64)?;
        Ok(Self { width, height, format })
    }

    pub fn row_samples(self) -> usize {
        self.width as usize * self.format.channels.count()
    }

    pub fn samples(self) -> usize {
        self.row_samples() * self.height as usize
    }

    pub fn bytes(self) -> usize {
        self.samples() * self.format.depth.bytes()
    }

    /// The length of its memory, padding included.
    pub fn words(self) -> usize {
        self.bytes().next_multiple_of(PADDING_BYTES as usize) / 4
    }

    pub fn check_samples(self, found: usize) -> Result<()> {
        let expected = self.samples();
        if found != expected {
            return Err(Error::LengthMismatch { what: "the image", expected, found });
        }
        Ok(())
    }
}

/// `u8`, `u16`, [`f16`](struct@f16) and `f32`.
pub trait Sample: Stored {}

impl Sample for u8 {}
impl Sample for u16 {}
impl Sample for f16 {}
impl Sample for f32 {}

/// Not exported, which keeps [`Sample`] closed.
pub trait Stored: Pod + Send + Sync {
    const DEPTH: Depth;

    fn to_value(self) -> f32;
    /// Rounds ties to even. Integers clamp, and take NaN as zero.
    fn from_value(value: f32) -> Self;

    /// [`to_value`](Self::to_value) between equally long slices.
    #[inline(always)]
    fn to_values(samples: &[Self], values: &mut [f32]) {
        for (value, sample) in values.iter_mut().zip(samples) {
            *value = sample.to_value();
        }
    }

    /// [`from_value`](Self::from_value) between equally long slices.
    #[inline(always)]
    fn from_values(values: &[f32], samples: &mut [Self]) {
        for (sample, &value) in samples.iter_mut().zip(values) {
            *sample = Self::from_value(value);
        }
    }
}

macro_rules! stored {
    ($sample:ty, $depth:ident, $to_value:expr, $from_value:expr $(, $more:item)*) => {
        impl Stored for $sample {
            const DEPTH: Depth = Depth::$depth;

            #[inline]
            fn to_value(self) -> f32 {
                $to_value(self)
            }

            #[inline]
            fn from_value(value: f32) -> Self {
                $from_value(value)
            }

            $($more)*
        }
    };
}

stored!(u8, U8, |level| f32::from(level) / 255.0, |value| round(value, 255.0) as u8);
stored!(u16, U16, |level| f32::from(level) / 65535.0, |value| round(value, 65535.0) as u16);
stored!(f32, F32, std::convert::identity, std::convert::identity);
stored!(
    f16,
    F16,
    f16::to_f32,
    f16::from_f32,
    fn to_values(samples: &[Self], values: &mut [f32]) {
        samples.convert_to_f32_slice(values);
    },
    fn from_values(values: &[f32], samples: &mut [Self]) {
        samples.convert_from_f32_slice(values);
    }
);

/// A word whose low bits are the level of `value`.
#[inline]
fn round(value: f32, top: f32) -> u32 {
    // Floats from 2²³ up are whole, so this rounds in vectors, where `as` does not.
    const WHOLE: f32 = (1 << 23) as f32;
    (if value > 0.0 { value.min(1.0) * top } else { 0.0 } + WHOLE).to_bits()
}

/// Evaluates `$body` with `$sample` as the type of `$depth`.
macro_rules! with_sample {
    ($depth:expr, $sample:ident => $body:expr) => {
        match $depth {
            $crate::bitmap::Depth::U8 => {
                type $sample = u8;
                $body
            }
            $crate::bitmap::Depth::U16 => {
                type $sample = u16;
                $body
            }
            $crate::bitmap::Depth::F16 => {
                type $sample = ::half::f16;
                $body
            }
            $crate::bitmap::Depth::F32 => {
                type $sample = f32;
                $body
            }
        }
    };
}
pub(crate) use with_sample;
