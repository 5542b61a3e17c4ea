//! Pixels on the host.

use std::fmt;
use std::ops::RangeInclusive;

use bytemuck::{cast_slice, cast_slice_mut};

use super::format::{Layout, Stored, with_sample};
use super::{Channels, Depth, Format, Op, Sample};
use crate::device::host_zeros;
use crate::{Alpha, Result, loops};

/// Pixels in the host's memory, with their colour profile if they have one. It needs no device.
#[derive(Clone)]
pub struct Image {
    pub(super) layout: Layout,
    /// Words, so that the samples are aligned whatever their type.
    pub(super) words: Vec<u32>,
    pub(super) icc_profile: Option<Vec<u8>>,
    pub(super) omissions: Vec<String>,
    #[cfg(feature = "image-files")]
    pub(super) metadata: super::file::Metadata,
}

impl Image {
    /// A copy of `samples`: interleaved, top row first, with straight alpha.
    pub fn from_samples<T: Sample>(
        width: u32,
        height: u32,
        channels: Channels,
        samples: &[T],
    ) -> Result<Self> {
        let layout = Layout::new(width, height, Format::new(channels, T::DEPTH))?;
        layout.check_samples(samples.len())?;
        let mut image = Self::zeroed(layout)?;
        image.samples_mut().copy_from_slice(samples);
        Ok(image)
    }

    pub(super) fn zeroed(layout: Layout) -> Result<Self> {
        Ok(Self::from_words(layout, host_zeros("an image", layout.words())?))
    }

    pub(super) fn from_words(layout: Layout, words: Vec<u32>) -> Self {
        Self {
            layout,
            words,
            icc_profile: None,
            omissions: Vec::new(),
            #[cfg(feature = "image-files")]
            metadata: Default::default(),
        }
    }

    /// Says how the colours relate to alpha, without changing them.
    #[must_use]
    pub fn with_alpha(mut self, alpha: Alpha) -> Self {
        self.layout.format = self.layout.format.with_alpha(alpha);
        self
    }

    /// Attaches an ICC profile, or none, in place of any colour space that it had. The samples do
    /// not change.
    #[must_use]
    pub fn with_icc_profile(mut self, icc_profile: Option<Vec<u8>>) -> Self {
        #[cfg(feature = "image-files")]
        {
            self.metadata.png_color = Default::default();
        }
        self.icc_profile = icc_profile;
        self
    }

    /// The width in pixels.
    pub fn width(&self) -> u32 {
        self.layout.width
    }

    /// The height in pixels.
    pub fn height(&self) -> u32 {
        self.layout.height
    }

    /// What its pixels are made of.
    pub fn format(&self) -> Format {
        self.layout.format
    }

    /// The ICC profile. It is carried along, and applied by `to_srgb` or for a file that cannot hold it.
    pub fn icc_profile(&self) -> Option<&[u8]> {
        self.icc_profile.as_deref()
    }

    /// What the file that it came from holds besides, such as more pages or channels.
    pub fn omissions(&self) -> &[String] {
        &self.omissions
    }

    /// The samples, or `None` if they are not of type `T`.
    pub fn samples<T: Sample>(&self) -> Option<&[T]> {
        (self.format().depth == T::DEPTH).then(|| cast_slice(self.bytes()))
    }

    /// The samples as bytes, in the machine's byte order.
    pub fn bytes(&self) -> &[u8] {
        &cast_slice(&self.words)[..self.layout.bytes()]
    }

    pub(super) fn samples_mut<T: Stored>(&mut self) -> &mut [T] {
        cast_slice_mut(&mut cast_slice_mut::<_, u8>(&mut self.words)[..self.layout.bytes()])
    }

    /// From the lowest alpha of any pixel to the highest. Both are 1 if there is no alpha.
    pub fn alpha_range(&self) -> RangeInclusive<f32> {
        self.range_of(|[.., alpha]| [alpha; 2])
    }

    /// From the lowest red, green or blue of any pixel to the highest, as stored, where 1 is white.
    pub fn color_range(&self) -> RangeInclusive<f32> {
        self.range_of(|[red, green, blue, _]| [red.min(green).min(blue), red.max(green).max(blue)])
    }

    fn range_of(&self, ends: impl Fn([f32; 4]) -> [f32; 2]) -> RangeInclusive<f32> {
        let Format { channels, depth, .. } = self.format();
        let widen =
            |[low, high]: [f32; 2], [least, most]: [f32; 2]| [low.min(least), high.max(most)];
        let [low, high] = with_sample!(depth, T => {
            let pixels = cast_slice::<_, T>(self.bytes()).chunks(channels.count());
            pixels.map(|pixel| ends(channels.load(pixel))).fold([f32::NAN; 2], widen)
        });
        low..=high
    }

    /// Four bytes a pixel, with straight alpha.
    pub fn to_rgba8(&self) -> Result<Vec<u8>> {
        Ok(self.convert(Format::new(Channels::Rgba, Depth::U8))?.bytes().to_vec())
    }

    /// The same picture in another format.
    ///
    /// Integers clamp to the range from 0 to 1. An image that loses its alpha is laid over white,
    /// and one that loses its colour is weighted as by [`Op::MONOCHROME`]. No transfer function
    /// is applied.
    pub fn convert(&self, format: Format) -> Result<Self> {
        if format == self.format() {
            return Ok(self.clone());
        }
        let mut image = Self::zeroed(Layout::new(self.width(), self.height(), format)?)?;
        with_sample!(self.format().depth, From => with_sample!(format.depth, To => {
            convert_samples::<From, To>(self, image.samples_mut(), format);
        }));
        image.icc_profile.clone_from(&self.icc_profile);
        image.omissions.clone_from(&self.omissions);
        #[cfg(feature = "image-files")]
        image.metadata.clone_from(&self.metadata);
        Ok(image)
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Image({}x{} of {})", self.width(), self.height(), self.format())
    }
}

fn convert_samples<From: Sample, To: Sample>(image: &Image, samples: &mut [To], to: Format) {
    const BLOCK: usize = 1 << 13;
    let from = image.format();
    let (sources, from_count) = (cast_slice::<_, From>(image.bytes()), from.channels.count());
    loops::chunks_mut(samples, BLOCK * to.channels.count(), |block, targets| {
        let sources = sources[block * BLOCK * from_count..].chunks(from_count);
        for (source, target) in sources.zip(targets.chunks_mut(to.channels.count())) {
            let rgba = convert_pixel(from.channels.load(source), from, to);
            for (sample, &lane) in target.iter_mut().zip(to.channels.lanes()) {
                *sample = To::from_value(rgba[lane]);
            }
        }
    });
}

#[inline]
fn convert_pixel([red, green, blue, alpha]: [f32; 4], from: Format, to: Format) -> [f32; 4] {
    let flattens = from.channels.has_alpha() && !to.channels.has_alpha();
    let [red, green, blue] = [red, green, blue].map(|color| {
        let color = match (from.is_premultiplied(), to.is_premultiplied() || flattens) {
            (false, true) => color * alpha,
            (true, false) if alpha != 0.0 => color / alpha,
            _ => color,
        };
        if flattens { color + (1.0 - alpha).max(0.0) } else { color }
    });
    let rgba = [red, green, blue, alpha];
    if from.channels.has_color() && !to.channels.has_color() {
        Op::MONOCHROME.on(rgba, false)
    } else {
        rgba
    }
}
