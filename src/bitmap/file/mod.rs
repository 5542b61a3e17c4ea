//! Image files.

mod color;
mod common;
mod exr;
mod gif;
mod jpeg;
mod metadata;
mod options;
mod png;
mod reader;
mod tga;
mod tiff;
mod webp;

use std::fmt;
use std::path::Path;

use ::image::ImageFormat;
use ::image::metadata::Orientation;

use self::metadata::exif;
use super::format::Layout;
use super::{BitmapError, Channels, Depth, Format, Image};
use crate::{Alpha, Error, Result};

pub(crate) use self::png::{PngHeader, RowSink};
pub(super) use metadata::Metadata;
pub use options::{Compression, EncodeOptions};
pub(crate) use reader::Reader;

/// The most bytes of samples that a file may unpack to.
const MAX_DECODED_BYTES: u64 = 4 << 30;
const LATER_FRAMES: &str = "the frames after the first";

/// Why a codec gave up.
type CodecError = Box<dyn std::error::Error>;

/// A kind of image file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FileFormat {
    /// 8 or 16 bits, with straight alpha.
    Png,
    /// 8 bits, lossy, without alpha.
    Jpeg,
    /// 8 bits, with straight alpha. It is written lossless.
    WebP,
    /// 8 or 16 bits or floats, with either kind of alpha.
    Tiff,
    /// 8 bits, with straight alpha.
    Tga,
    /// Half or full floats, with premultiplied alpha.
    Exr,
    /// It can only be read.
    Gif,
}

impl FileFormat {
    /// The format with this extension, in any case and without its dot.
    pub fn from_extension(extension: &str) -> Option<Self> {
        Self::from_codec(ImageFormat::from_extension(extension)?)
    }

    /// The format that a path's extension stands for.
    pub fn from_path(path: impl AsRef<Path>) -> Option<Self> {
        Self::from_extension(path.as_ref().extension()?.to_str()?)
    }

    /// The format of a file that begins with `bytes`.
    pub fn detect(bytes: &[u8]) -> Option<Self> {
        // TGA has no signature, so go by its palette flag, image type and bits per pixel.
        let is_tga = matches!(
            (bytes.get(1..3), bytes.get(16)),
            (Some([0 | 1, 1..=3 | 9..=11]), Some(8 | 15 | 16 | 24 | 32))
        );
        let is_big_tiff = bytes.starts_with(b"II+\0") || bytes.starts_with(b"MM\0+");
        let signed = ::image::guess_format(bytes).ok().and_then(Self::from_codec);
        signed.or(is_big_tiff.then_some(Self::Tiff)).or(is_tga.then_some(Self::Tga))
    }

    fn from_codec(codec: ImageFormat) -> Option<Self> {
        let all = [Self::Png, Self::Jpeg, Self::WebP, Self::Tiff, Self::Tga, Self::Exr, Self::Gif];
        all.into_iter().find(|format| format.describe().1 == codec)
    }

    fn describe(self) -> (&'static str, ImageFormat) {
        match self {
            Self::Png => ("PNG", ImageFormat::Png),
            Self::Jpeg => ("JPEG", ImageFormat::Jpeg),
            Self::WebP => ("WebP", ImageFormat::WebP),
            Self::Tiff => ("TIFF", ImageFormat::Tiff),
            Self::Tga => ("TGA", ImageFormat::Tga),
            Self::Exr => ("EXR", ImageFormat::OpenExr),
            Self::Gif => ("GIF", ImageFormat::Gif),
        }
    }

    pub(crate) fn name(self) -> &'static str {
        self.describe().0
    }

    fn invalid(self, fault: CodecError) -> Error {
        into_error(fault, |reason| BitmapError::InvalidFile { format: self.name(), reason })
    }

    /// The EXIF data of such a file. A TIFF is laid out as that itself.
    fn exif(self, bytes: &[u8]) -> Option<&[u8]> {
        match self {
            Self::Png => png::exif(bytes),
            Self::Jpeg => jpeg::exif(bytes),
            Self::WebP => webp::exif(bytes),
            Self::Tiff => Some(bytes),
            Self::Tga | Self::Exr | Self::Gif => None,
        }
    }

    fn orientation(self, bytes: &[u8]) -> Orientation {
        let stated =
            self.exif(bytes).and_then(exif::parse).and_then(|it| exif::orientation(&it.root));
        stated.unwrap_or(Orientation::NoTransforms)
    }

    /// Passes if such a file can be this wide and high.
    pub fn check_size(self, width: u32, height: u32) -> Result<()> {
        let longest_side = match self {
            Self::WebP => 16_384,
            Self::Jpeg | Self::Tga | Self::Gif => 65_535,
            Self::Png | Self::Tiff | Self::Exr => u64::MAX,
        };
        let side = width.max(height).into();
        Error::check_limit("pixels along one side in this file format", side, longest_side)
    }

    /// Its usual extension, without the dot.
    pub fn extension(self) -> &'static str {
        self.describe().1.extensions_str()[0]
    }

    /// Whether [`Image::encode`] can make it.
    pub fn is_writable(self) -> bool {
        self != Self::Gif
    }

    /// Whether it is written with the image's ICC profile.
    pub fn holds_icc_profile(self) -> bool {
        matches!(self, Self::Png | Self::Jpeg | Self::WebP | Self::Tiff)
    }

    /// Whether it is written lossy, at a [quality](EncodeOptions::with_quality).
    pub fn has_quality(self) -> bool {
        self == Self::Jpeg
    }

    /// Whether a [`Compression`] makes a difference to it.
    pub fn has_compression(self) -> bool {
        matches!(self, Self::Png | Self::Tiff | Self::Exr)
    }

    /// The format in which it stores pixels of `format`: the same, or the nearest that it has.
    pub fn stored_format(self, format: Format) -> Format {
        let Format { channels, depth, alpha } = format;
        let (depth, alpha) = match (self, depth) {
            (Self::Exr, Depth::U8 | Depth::F16) => (Depth::F16, Alpha::Premultiplied),
            (Self::Exr, _) => (Depth::F32, Alpha::Premultiplied),
            // Few programs read half floats from TIFF.
            (Self::Tiff, Depth::F16) => (Depth::F32, alpha),
            (Self::Tiff, _) => (depth, alpha),
            (Self::Png, Depth::U16 | Depth::F16 | Depth::F32) => (Depth::U16, Alpha::Straight),
            _ => (Depth::U8, Alpha::Straight),
        };
        let has_color = channels.has_color() || self == Self::WebP;
        let has_alpha = channels.has_alpha() && self != Self::Jpeg;
        Format::new(Channels::new(has_color, has_alpha), depth).with_alpha(alpha)
    }
}

impl fmt::Display for FileFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl Image {
    /// Reads a file of any [`FileFormat`], going by its contents, and turns it upright.
    ///
    /// Depth and channels are the file's, with palettes expanded and CMYK converted. Of several frames, pages or
    /// layers it takes the first. A file that unpacks to over 4 GiB is refused.
    pub fn decode(bytes: &[u8]) -> Result<Self> {
        Reader::new(bytes)?.decode()
    }

    /// The width and height that [`decode`](Self::decode) would give, from the headers alone.
    pub fn decode_size(bytes: &[u8]) -> Result<[u32; 2]> {
        Reader::new(bytes)?.size()
    }

    /// Makes a file, after [converting](Self::convert) the pixels to the format's
    /// [`stored_format`](FileFormat::stored_format), and to sRGB if it cannot state their colour
    /// space. A JPEG has quality 90. [`omissions_in`](Self::omissions_in) names what it will lack.
    pub fn encode(&self, format: FileFormat) -> Result<Vec<u8>> {
        self.encode_with(format, &EncodeOptions::new())
    }

    /// Makes a JPEG file of a quality from 1 to 100.
    pub fn encode_jpeg(&self, quality: u8) -> Result<Vec<u8>> {
        self.encode_with(FileFormat::Jpeg, &EncodeOptions::new().with_quality(quality))
    }

    /// As [`encode`](Self::encode), at another quality or compression.
    pub fn encode_with(&self, format: FileFormat, options: &EncodeOptions) -> Result<Vec<u8>> {
        format.check_size(self.width(), self.height())?;
        let prepared =
            (!self.color_space_fits(format)).then(|| self.clone().prepared_for(&[], format));
        let prepared = prepared.transpose()?;
        let image =
            prepared.as_ref().unwrap_or(self).converted_to(format.stored_format(self.format()))?;
        let encoded = match format {
            FileFormat::Png => {
                let (header, mut bytes) = (PngHeader::of(&image), Vec::new());
                header.write(options, &mut |sink| sink(image.bytes()), &mut bytes)?;
                Ok(bytes)
            }
            FileFormat::Jpeg => jpeg::encode(&image, options.quality),
            FileFormat::WebP => webp::encode(&image),
            FileFormat::Tiff => tiff::encode(&image, options.compression.unwrap_or_default()),
            FileFormat::Tga => tga::encode(&image),
            FileFormat::Exr => exr::encode(&image, options.compression),
            FileFormat::Gif => Err("this format can only be read".into()),
        };
        encoded.map_err(|fault| {
            into_error(fault, |reason| BitmapError::Unwritable { format: format.name(), reason })
        })
    }

    pub(crate) fn blank(width: u32, height: u32, format: Format) -> Result<Self> {
        Self::zeroed(Layout::new(width, height, format)?)
    }

    pub(crate) fn bytes_mut(&mut self) -> &mut [u8] {
        self.samples_mut()
    }

    /// An image for a decoder to fill.
    fn for_file(width: u32, height: u32, format: Format) -> Result<Self> {
        let layout = Layout::new(width, height, format)?;
        check_decoded_bytes(layout.bytes() as u64)?;
        Self::zeroed(layout)
    }

    fn upright(mut self, orientation: Orientation) -> Result<Self> {
        // How a stored row and column follow from an upright pixel's.
        let (transposes, mirrors_x, mirrors_y) = match orientation {
            Orientation::NoTransforms => return Ok(self),
            Orientation::FlipHorizontal => (false, true, false),
            Orientation::Rotate180 => (false, true, true),
            Orientation::FlipVertical => (false, false, true),
            Orientation::Rotate90FlipH => (true, false, false),
            Orientation::Rotate90 => (true, false, true),
            Orientation::Rotate270FlipH => (true, true, true),
            Orientation::Rotate270 => (true, true, false),
        };
        let Layout { width, height, format } = self.layout;
        let layout = if transposes { Layout::new(height, width, format)? } else { self.layout };
        let (mut turned, size) = (Self::zeroed(layout)?, format.pixel_bytes());
        for (v, row) in
            (0..).zip(turned.samples_mut::<u8>().chunks_mut(layout.width as usize * size))
        {
            for (u, pixel) in (0..).zip(row.chunks_mut(size)) {
                let (x, y) = if transposes { (v, u) } else { (u, v) };
                let x = if mirrors_x { width - 1 - x } else { x };
                let y = if mirrors_y { height - 1 - y } else { y };
                pixel.copy_from_slice(&self.bytes()[(y * width + x) as usize * size..][..size]);
            }
        }
        if let Some(density) = self.metadata.density.as_mut().filter(|_| transposes) {
            density.transpose();
        }
        (self.layout, self.words) = (layout, turned.words);
        Ok(self)
    }
}

fn check_decoded_bytes(bytes: u64) -> Result<()> {
    Error::check_limit("bytes of pixels in an image file", bytes, MAX_DECODED_BYTES)
}

/// Passes the library's own errors on, and wraps a codec's.
fn into_error(fault: CodecError, wrap: impl FnOnce(String) -> BitmapError) -> Error {
    fault
        .downcast()
        .map_or_else(|fault| wrap(fault.to_string().trim().into()).into(), |error| *error)
}
