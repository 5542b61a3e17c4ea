//! JPEG: its segments, its inks and damage to its data.

mod damage;
mod huffman;

use std::iter::from_fn;

use image::ImageEncoder;
use image::codecs::jpeg::{JpegEncoder, PixelDensity, PixelDensityUnit};
use zune_jpeg::JpegDecoder;
use zune_jpeg::errors::DecodeErrors;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::metadata::{Density, exif, ifd};
use super::{CodecError, FileFormat, common};
use crate::bitmap::{Channels, Depth, Format, Image};

pub const MAX_SEGMENT_BYTES: usize = 65_533;
pub const XMP_PREFIX: &[u8] = b"http://ns.adobe.com/xap/1.0/\0";
const ICC_PREFIX: &[u8] = b"ICC_PROFILE\0";

const END: u8 = 0xd9;
const START_OF_SCAN: u8 = 0xda;
const APP0: u8 = 0xe0;
const APP1: u8 = 0xe1;
const COMMENT: u8 = 0xfe;

/// The marker and the data of each segment, which for a scan includes its codes. The end marker comes
/// last, with all that follows it.
fn segments(file: &[u8]) -> impl Iterator<Item = (u8, &[u8])> {
    let mut rest = &file[2..];
    from_fn(move || {
        loop {
            match *rest {
                [0xff, END, ..] => return Some((END, &std::mem::take(&mut rest)[2..])),
                [0xff, marker @ (0xc0..=0xcf | 0xda..=0xfe), high, low, ref after @ ..] => {
                    let mut len = usize::from(u16::from_be_bytes([high, low])).saturating_sub(2);
                    if marker == START_OF_SCAN {
                        let is_marker =
                            |pair: &[u8]| matches!(pair, [0xff, 0xc0..=0xcf | END..=0xfe]);
                        len += after.get(len..)?.windows(2).position(is_marker)?;
                    }
                    let data;
                    (data, rest) = after.split_at_checked(len)?;
                    return Some((marker, data));
                }
                _ => rest = &rest[1 + rest.get(1..)?.iter().position(|&byte| byte == 0xff)?..],
            }
        }
    })
}

pub fn exif(file: &[u8]) -> Option<&[u8]> {
    let mut headers = segments(file).take_while(|&(marker, _)| marker != START_OF_SCAN);
    headers.find_map(|(marker, data)| data.strip_prefix(exif::PREFIX).filter(|_| marker == APP1))
}

pub fn decode(bytes: &[u8]) -> Result<Image, CodecError> {
    // The decoder would make up the missing pixels.
    if segments(bytes).all(|(marker, _)| marker != END) {
        return Err("it is cut short".into());
    }
    let options = DecoderOptions::default().set_strict_mode(false);
    let options = options.set_max_width(usize::MAX).set_max_height(usize::MAX);
    let mut headers = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
    headers.decode_headers()?;
    let (width, height) = headers.dimensions().ok_or("it has no frame")?;
    let (space, channels) = match headers.input_colorspace() {
        Some(ColorSpace::Luma) => (ColorSpace::Luma, Channels::Gray),
        Some(ColorSpace::CMYK | ColorSpace::YCCK) => (ColorSpace::CMYK, Channels::Rgba),
        _ => (ColorSpace::RGB, Channels::Rgb),
    };
    let mut image = Image::for_file(width as u32, height as u32, Format::new(channels, Depth::U8))?;
    let mut read = |is_strict| -> Result<(), DecodeErrors> {
        let options = options.jpeg_set_out_colorspace(space);
        let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
        // Stray bytes among the headers are common, and harm no pixel.
        decoder.decode_headers()?;
        decoder.set_options(options.set_strict_mode(is_strict));
        decoder.decode_into(image.samples_mut())
    };
    let read_somehow = || {
        let damage = read(true).err();
        damage.map(|damage| read(false).map(|()| damage.to_string())).transpose()
    };
    let (reported, found) = rayon::join(read_somehow, || damage::find(bytes));
    let reported = reported?;
    let damage = found.or(reported.as_deref());

    let profile = headers.icc_profile();
    let has_profile = profile.is_some();
    if space == ColorSpace::CMYK {
        // Adobe's files hold how much of the paper shows, and other programs follow them.
        image.samples_mut::<u8>().iter_mut().for_each(|sample| *sample = !*sample);
        image = image.inks_to_srgb(profile.as_deref())?;
    } else {
        image.icc_profile = profile;
    }
    image.omissions.extend(damage.map(|damage| {
        format!("a damaged part, which may show grey or shifted ({})", damage.trim())
    }));
    read_segments(bytes, has_profile, &mut image);
    Ok(image)
}

fn read_segments(bytes: &[u8], has_profile: bool, image: &mut Image) {
    /// Some writers pad a file or sign it with a few bytes.
    const MAX_PADDING_BYTES: usize = 256;

    let (metadata, mut lists_pictures, mut has_pictures) = (&mut image.metadata, false, false);
    for (marker, data) in segments(bytes) {
        match (marker, data) {
            (APP0, &[b'J', b'F', b'I', b'F', 0, _, _, unit, a, b, c, d, ..]) => {
                let per_unit = [[a, b], [c, d]].map(|short| u16::from_be_bytes(short).into());
                metadata.density = match unit {
                    1 => Density::per_inch(per_unit),
                    2 => Density::per_centimetre(per_unit),
                    _ => Density::relative(per_unit),
                };
            }
            (APP1, _) if data.starts_with(XMP_PREFIX) => {
                metadata.read_xmp(&data[XMP_PREFIX.len()..])
            }
            (APP1, _) if data.starts_with(b"http://ns.adobe.com/xmp/extension/") => {
                metadata.cannot_carry("its extended XMP data");
            }
            (0xe2, _) if data.starts_with(ICC_PREFIX) && has_profile => {}
            (0xe2, _) if data.starts_with(ICC_PREFIX) => {
                metadata.cannot_carry("its colour profile, which is damaged");
            }
            (0xe2, [b'M', b'P', b'F', 0, index @ ..]) => {
                lists_pictures = true;
                has_pictures |= lists_more_than_previews(index);
            }
            (0xeb, [b'J', b'P', ..]) => metadata.cannot_carry("its content credentials"),
            (0xed, _) => metadata.cannot_carry("its IPTC and Photoshop data"),
            // EXIF is read for all formats alike. The others say how this file was encoded.
            (APP1, _) if data.starts_with(exif::PREFIX) => {}
            (0xec, [b'D', b'u', b'c', b'k', b'y', ..]) | (0xee, _) => {}
            (APP1..=0xef, _) => metadata.cannot_carry(format!("its APP{} data", marker - APP0)),
            (COMMENT, _) => metadata.add_comment(data),
            (END, _) if !lists_pictures => {
                let mut filled = data.iter().filter(|byte| ![0, 0xff].contains(byte));
                if filled.nth(MAX_PADDING_BYTES).is_some() {
                    metadata.cannot_carry("the data after its end, such as a video");
                }
            }
            _ => {}
        }
    }
    image.omissions.extend(
        has_pictures.then(|| "the pictures after the first, such as an HDR gain map".into()),
    );
}

/// Of a multi-picture index, where each picture has 16 bytes that begin with its type.
fn lists_more_than_previews(index: &[u8]) -> bool {
    const ENTRIES: u16 = 0xb002;
    const PREVIEW_CLASS: u8 = 1;
    let Some(ifd::Parsed { root, order, .. }) = ifd::parse(index) else { return false };
    let entries = root.fields.get(&ENTRIES).map_or(&[][..], |field| &field.bytes).chunks_exact(16);
    entries.skip(1).any(|entry| (order.number(&entry[..4]) >> 16) as u8 != PREVIEW_CLASS)
}

pub fn encode(image: &Image, quality: u8) -> Result<Vec<u8>, CodecError> {
    /// The start marker and the JFIF segment.
    const HEADER_BYTES: usize = 20;

    let (carried, mut bytes) = (image.carried(FileFormat::Jpeg), Vec::new());
    let mut encoder = JpegEncoder::new_with_quality(&mut bytes, quality);
    if let Some(density) = carried.density {
        let (unit, density) = match density.resolution() {
            Some(per_inch) => (PixelDensityUnit::Inches, per_inch.map(|it| it.round() as u16)),
            None => (PixelDensityUnit::PixelAspectRatio, density.ratio()),
        };
        encoder.set_pixel_density(PixelDensity { density: density.into(), unit });
    }
    if let Some(profile) = image.profile_for(FileFormat::Jpeg) {
        encoder.set_icc_profile(profile.into())?;
    }
    encoder.write_image(image.bytes(), image.width(), image.height(), common::color_type(image))?;

    let exif = Some(carried.exif.to_bytes(carried.density)).filter(|exif| !exif.is_empty());
    let exif = exif.map(|exif| (APP1, [exif::PREFIX, &exif].concat()));
    let xmp = carried.xmp.map(|xmp| (APP1, [XMP_PREFIX, xmp.as_bytes()].concat()));
    let comments = carried.texts.iter().map(|&(_, text)| (COMMENT, text.into()));
    let segments = exif.into_iter().chain(xmp).chain(comments).flat_map(|(marker, data)| {
        [[0xff, marker], (data.len() as u16 + 2).to_be_bytes()].into_iter().flatten().chain(data)
    });
    bytes.splice(HEADER_BYTES..HEADER_BYTES, segments);
    Ok(bytes)
}
