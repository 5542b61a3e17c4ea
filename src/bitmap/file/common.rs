//! The pixels of the formats that the `image` crate handles.

use std::io::Cursor;

use image::codecs::png::PngDecoder;
use image::{ColorType, ExtendedColorType, ImageDecoder, ImageResult, Limits};

use super::{CodecError, MAX_DECODED_BYTES};
use crate::bitmap::{Channels, Depth, Format, Image};

const COLOR_TYPES: [(ColorType, Format); 8] = [
    (ColorType::L8, Format::new(Channels::Gray, Depth::U8)),
    (ColorType::La8, Format::new(Channels::GrayAlpha, Depth::U8)),
    (ColorType::Rgb8, Format::new(Channels::Rgb, Depth::U8)),
    (ColorType::Rgba8, Format::new(Channels::Rgba, Depth::U8)),
    (ColorType::L16, Format::new(Channels::Gray, Depth::U16)),
    (ColorType::La16, Format::new(Channels::GrayAlpha, Depth::U16)),
    (ColorType::Rgb16, Format::new(Channels::Rgb, Depth::U16)),
    (ColorType::Rgba16, Format::new(Channels::Rgba, Depth::U16)),
];

/// Makes one format's decoder.
type New<'a, D> = fn(Cursor<&'a [u8]>) -> ImageResult<D>;

fn limits() -> Limits {
    let mut limits = Limits::no_limits();
    limits.max_alloc = Some(2 * MAX_DECODED_BYTES);
    limits
}

/// It needs its limits before it reads the header.
pub fn png_decoder(file: Cursor<&[u8]>) -> ImageResult<PngDecoder<Cursor<&[u8]>>> {
    PngDecoder::with_limits(file, limits())
}

pub fn size<'a>(bytes: &'a [u8], new: New<'a, impl ImageDecoder>) -> Result<[u32; 2], CodecError> {
    Ok(new(Cursor::new(bytes))?.dimensions().into())
}

/// The first frame, with its profile.
pub fn read<'a>(bytes: &'a [u8], new: New<'a, impl ImageDecoder>) -> Result<Image, CodecError> {
    let mut decoder = new(Cursor::new(bytes))?;
    decoder.set_limits(limits())?;
    let ((width, height), color) = (decoder.dimensions(), decoder.color_type());
    let known = COLOR_TYPES.iter().find(|(known, _)| *known == color);
    let (_, format) = known.ok_or_else(|| format!("{color:?} pixels are not supported"))?;
    let mut image =
        Image::for_file(width, height, *format)?.with_icc_profile(decoder.icc_profile()?);
    decoder.read_image(image.samples_mut())?;
    Ok(image)
}

/// Of an image that has a file's stored format.
pub fn color_type(image: &Image) -> ExtendedColorType {
    let known = COLOR_TYPES.iter().find(|(_, format)| *format == image.format());
    known.expect("the image has the file's stored format").0.into()
}
