//! The formats that the `image` crate reads and writes in full.

use std::io::Cursor;

use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::codecs::tga::TgaEncoder;
use image::codecs::webp::WebPEncoder;
use image::{ColorType, ImageDecoder, ImageEncoder, ImageReader, Limits};

use super::{Fault, FileFormat, MAX_DECODED_BYTES};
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

pub fn decode(bytes: &[u8], file: FileFormat) -> Result<Image, Fault> {
    if is_cut_short(bytes, file) {
        return Err("it is cut short".into());
    }
    let mut reader = ImageReader::with_format(Cursor::new(bytes), file.describe().1);
    let mut limits = Limits::no_limits();
    limits.max_alloc = Some(2 * MAX_DECODED_BYTES);
    reader.limits(limits);
    let mut decoder = reader.into_decoder()?;
    let ((width, height), color) = (decoder.dimensions(), decoder.color_type());
    let known = COLOR_TYPES.iter().find(|(known, _)| *known == color);
    let (_, format) = known.ok_or_else(|| format!("{color:?} pixels are not supported"))?;
    let mut image =
        Image::for_file(width, height, *format)?.with_icc_profile(decoder.icc_profile()?);
    let orientation = decoder.orientation()?;
    decoder.read_image(image.samples_mut())?;
    Ok(image.upright(orientation)?)
}

/// These two decoders make up the missing pixels of a truncated file.
fn is_cut_short(bytes: &[u8], file: FileFormat) -> bool {
    match (file, bytes) {
        (FileFormat::Jpeg, _) => !jpeg_has_end(&bytes[2..]),
        // The length counts a last byte of padding, which some writers leave out.
        (FileFormat::WebP, &[_, _, _, _, a, b, c, d, ref rest @ ..]) => {
            rest.len() + 1 < u32::from_le_bytes([a, b, c, d]) as usize
        }
        _ => false,
    }
}

/// Looks for the end marker, stepping over segments since a thumbnail in one has its own.
fn jpeg_has_end(mut rest: &[u8]) -> bool {
    loop {
        let step = match *rest {
            [] => return false,
            [0xff, 0xd9, ..] => return true,
            [0xff, 0xc0..=0xcf | 0xda..=0xfe, high, low, ..] => {
                2 + usize::from(u16::from_be_bytes([high, low]))
            }
            _ => 1,
        };
        rest = rest.get(step..).unwrap_or_default();
    }
}

pub fn encode(image: &Image, file: FileFormat, quality: u8) -> Result<Vec<u8>, Fault> {
    let mut bytes = Vec::new();
    let out = &mut bytes;
    let profile = image.matching_icc_profile().filter(|_| file.holds_icc_profile());
    match file {
        FileFormat::Png => {
            let encoder =
                PngEncoder::new_with_quality(out, CompressionType::Fast, FilterType::Adaptive);
            write(encoder, image, profile)
        }
        FileFormat::Jpeg => write(JpegEncoder::new_with_quality(out, quality), image, profile),
        FileFormat::WebP => write(WebPEncoder::new_lossless(out), image, profile),
        FileFormat::Tga => write(TgaEncoder::new(out), image, profile),
        _ => Err("this format can only be read".into()),
    }?;
    Ok(bytes)
}

fn write(
    mut encoder: impl ImageEncoder,
    image: &Image,
    profile: Option<&[u8]>,
) -> Result<(), Fault> {
    if let Some(profile) = profile {
        encoder.set_icc_profile(profile.to_vec())?;
    }
    let known = COLOR_TYPES.iter().find(|(_, format)| *format == image.format());
    let (color, _) = known.expect("the image has the file's stored format");
    Ok(encoder.write_image(image.bytes(), image.width(), image.height(), (*color).into())?)
}
