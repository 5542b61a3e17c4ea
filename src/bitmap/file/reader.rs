//! Choosing a file's decoder.

use ::image::codecs::{gif::GifDecoder, jpeg::JpegDecoder, tga::TgaDecoder, webp::WebPDecoder};
use ::image::metadata::Orientation::{Rotate90, Rotate90FlipH, Rotate270, Rotate270FlipH};

use super::{CodecError, FileFormat, common, exr, gif, jpeg, png, tga, tiff, webp};
use crate::Result;
use crate::bitmap::{BitmapError, Image};

type Read<T> = fn(&[u8]) -> Result<T, CodecError>;

/// A file of a known format.
pub struct Reader<'a> {
    bytes: &'a [u8],
    format: FileFormat,
    size: Read<[u32; 2]>,
    decode: Read<Image>,
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Result<Self> {
        let format = FileFormat::detect(bytes).ok_or(BitmapError::UnknownFile)?;
        let (size, decode): (Read<_>, Read<_>) = match format {
            FileFormat::Exr => (exr::size, exr::decode),
            FileFormat::Tiff => (tiff::size, tiff::decode),
            FileFormat::Tga => (|it| common::size(it, TgaDecoder::new), tga::decode),
            _ => return Self::for_svg(bytes),
        };
        Ok(Self { bytes, format, size, decode })
    }

    /// Knows only the formats that an SVG may hold, so that a browser's module links no other decoder.
    pub fn for_svg(bytes: &'a [u8]) -> Result<Self> {
        let format = FileFormat::detect(bytes).ok_or(BitmapError::UnknownFile)?;
        let (size, decode): (Read<_>, Read<_>) = match format {
            FileFormat::Png => (|it| common::size(it, common::png_decoder), png::decode),
            FileFormat::Jpeg => (|it| common::size(it, JpegDecoder::new), jpeg::decode),
            FileFormat::WebP => (|it| common::size(it, WebPDecoder::new), webp::decode),
            FileFormat::Gif => (|it| common::size(it, GifDecoder::new), gif::decode),
            FileFormat::Exr | FileFormat::Tiff | FileFormat::Tga => {
                return Err(BitmapError::UnknownFile.into());
            }
        };
        Ok(Self { bytes, format, size, decode })
    }

    /// The width and height in its header.
    pub fn stored_size(&self) -> Result<[u32; 2]> {
        (self.size)(self.bytes).map_err(|fault| self.format.invalid(fault))
    }

    /// The same once it is upright.
    pub fn size(&self) -> Result<[u32; 2]> {
        Ok(match (self.stored_size()?, self.format.orientation(self.bytes)) {
            ([x, y], Rotate90 | Rotate90FlipH | Rotate270 | Rotate270FlipH) => [y, x],
            (size, _) => size,
        })
    }

    pub fn decode(&self) -> Result<Image> {
        let Self { bytes, format, decode, .. } = *self;
        let mut image = decode(bytes).map_err(|fault| format.invalid(fault))?;
        if let Some(exif) = format.exif(bytes).filter(|_| format != FileFormat::Tiff) {
            image.metadata.read_exif(exif);
        }
        image.upright(format.orientation(bytes))
    }
}
