//! The pixels of the formats that the `image` crate handles.

use std::io::Cursor;

use image::{ColorType, ExtendedColorType, ImageDecoder, ImageReader, Limits};

use super::{CodecError, FileFormat, MAX_DECODED_BYTES};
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

fn open(bytes: &[u8], file: FileFormat) -> Result<impl ImageDecoder, CodecError> {
    let mut reader = ImageReader::with_format(Cursor::new(bytes), file.describe().1);
    let mut limits = Limits::no_limits();
    limits.max_alloc = Some(2 * MAX_DECODED_BYTES);
    reader.limits(limits);
    Ok(reader.into_decoder()?)
}

pub fn size(bytes: &[u8], file: FileFormat) -> Result<[u32; 2], CodecError> {
    Ok(open(bytes, file)?.dimensions().into())
}

/// The first frame, with its profile.
pub fn read(bytes: &[u8], file: FileFormat) -> Result<Image, CodecError> {
    let mut decoder = open(bytes, file)?;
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
