//! The formats that the `image` crate reads and writes in full.

use std::io::Cursor;

use image::codecs::jpeg::{JpegEncoder, PixelDensity, PixelDensityUnit};
use image::codecs::tga::TgaEncoder;
use image::codecs::webp::WebPEncoder;
use image::metadata::Orientation;
use image::{ColorType, ImageDecoder, ImageEncoder, ImageReader, Limits};

use super::{CodecError, FileFormat, MAX_DECODED_BYTES, jpeg, png};
use crate::bitmap::{Channels, Depth, Format, Image};

/// EXIF data of this size holds no more than an orientation.
const LONE_EXIF_TAG_BYTES: usize = 32;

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

pub fn size(bytes: &[u8], file: FileFormat) -> Result<([u32; 2], Orientation), CodecError> {
    let mut decoder = open(bytes, file)?;
    Ok((decoder.dimensions().into(), decoder.orientation()?))
}

pub fn decode(bytes: &[u8], file: FileFormat) -> Result<Image, CodecError> {
    if is_cut_short(bytes, file) {
        return Err("it is cut short".into());
    }
    let mut decoder = open(bytes, file)?;
    let ((width, height), color) = (decoder.dimensions(), decoder.color_type());
    let known = COLOR_TYPES.iter().find(|(known, _)| *known == color);
    let (_, format) = known.ok_or_else(|| format!("{color:?} pixels are not supported"))?;
    let mut image =
        Image::for_file(width, height, *format)?.with_icc_profile(decoder.icc_profile()?);
    let orientation = decoder.orientation()?;
    let kinds = [
        ("its EXIF data", decoder.exif_metadata(), LONE_EXIF_TAG_BYTES),
        ("its XMP data", decoder.xmp_metadata(), 0),
        ("its IPTC data", decoder.iptc_metadata(), 0),
    ];
    for (name, data, least) in kinds {
        let is_there = data.is_ok_and(|data| data.is_some_and(|data| data.len() > least));
        image.metadata.uncarried.extend(is_there.then_some(name));
    }
    if file == FileFormat::Png && png::read(bytes, &mut image.metadata) {
        image.omissions.push("the frames after the first".into());
    }
    if file != FileFormat::Jpeg {
        decoder.read_image(image.samples_mut())?;
    } else {
        jpeg::read_resolution(bytes, &mut image.metadata);
        if let Err(damage) = jpeg::decode_strictly(bytes, &mut image) {
            decoder.read_image(image.samples_mut())?;
            let damage = damage.to_string();
            let damage = damage.trim();
            image
                .omissions
                .push(format!("a damaged part, which may show grey or shifted ({damage})"));
        }
    }
    Ok(image.upright(orientation)?)
}

/// These two decoders make up the missing pixels of a truncated file.
fn is_cut_short(bytes: &[u8], file: FileFormat) -> bool {
    match (file, bytes) {
        (FileFormat::Jpeg, _) => !jpeg::has_end(bytes),
        // The length counts a last byte of padding, which some writers leave out.
        (FileFormat::WebP, &[_, _, _, _, a, b, c, d, ref rest @ ..]) => {
            rest.len() + 1 < u32::from_le_bytes([a, b, c, d]) as usize
        }
        _ => false,
    }
}

pub fn encode(image: &Image, file: FileFormat, quality: u8) -> Result<Vec<u8>, CodecError> {
    let mut bytes = Vec::new();
    let out = &mut bytes;
    let profile = image.profile_for(file);
    let profile = profile.as_deref();
    match file {
        FileFormat::Jpeg => {
            let mut encoder = JpegEncoder::new_with_quality(out, quality);
            if let Some(per_inch) = image.metadata.resolution {
                let density = per_inch.map(|pixels| pixels.round() as u16).into();
                encoder.set_pixel_density(PixelDensity { density, unit: PixelDensityUnit::Inches });
            }
            write(encoder, image, profile)
        }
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
) -> Result<(), CodecError> {
    if let Some(profile) = profile {
        encoder.set_icc_profile(profile.to_vec())?;
    }
    let known = COLOR_TYPES.iter().find(|(_, format)| *format == image.format());
    let (color, _) = known.expect("the image has the file's stored format");
    Ok(encoder.write_image(image.bytes(), image.width(), image.height(), (*color).into())?)
}
