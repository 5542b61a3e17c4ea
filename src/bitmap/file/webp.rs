//! WebP and its chunks.

use std::iter::successors;

use image_webp::{ColorType, WebPEncoder};

use super::{CodecError, FileFormat, LATER_FRAMES, common};
use crate::bitmap::Image;

/// The type and the data of each chunk.
fn chunks(file: &[u8]) -> impl Iterator<Item = (&[u8; 4], &[u8])> {
    fn split(rest: &[u8]) -> Option<(&[u8; 4], &[u8], &[u8])> {
        let (kind, rest) = rest.split_first_chunk()?;
        let (len, rest) = rest.split_first_chunk()?;
        let (data, rest) = rest.split_at_checked(u32::from_le_bytes(*len) as usize)?;
        Some((kind, data, rest.get(data.len() % 2..).unwrap_or_default()))
    }
    let first = file.get(12..).and_then(split);
    successors(first, |&(.., rest)| split(rest)).map(|(kind, data, _)| (kind, data))
}

pub fn exif(file: &[u8]) -> Option<&[u8]> {
    chunks(file).find_map(|(kind, data)| (kind == b"EXIF").then_some(data))
}

pub fn decode(bytes: &[u8]) -> Result<Image, CodecError> {
    // The decoder would make up the missing pixels. The length counts a last byte of padding, which
    // some writers leave out.
    if let &[_, _, _, _, a, b, c, d, ref rest @ ..] = bytes
        && rest.len() + 1 < u32::from_le_bytes([a, b, c, d]) as usize
    {
        return Err("it is cut short".into());
    }
    let (mut image, mut frames) = (common::read(bytes, image::codecs::webp::WebPDecoder::new)?, 0);
    for (kind, data) in chunks(bytes) {
        match kind {
            b"ANMF" => frames += 1,
            b"XMP " => image.metadata.read_xmp(data),
            b"VP8 " | b"VP8L" | b"VP8X" | b"ALPH" | b"ANIM" | b"ICCP" | b"EXIF" => {}
            _ => image.metadata.cannot_carry(format!("its {} chunk", kind.escape_ascii())),
        }
    }
    image.omissions.extend((frames > 1).then(|| LATER_FRAMES.into()));
    Ok(image)
}

pub fn encode(image: &Image) -> Result<Vec<u8>, CodecError> {
    let (carried, mut bytes) = (image.carried(FileFormat::WebP), Vec::new());
    let mut encoder = WebPEncoder::new(&mut bytes);
    encoder.set_icc_profile(image.profile_for(FileFormat::WebP).unwrap_or_default().into());
    encoder.set_exif_metadata(carried.exif.to_bytes(carried.density));
    encoder.set_xmp_metadata(carried.xmp.unwrap_or_default().into());
    let color =
        if image.format().channels.has_alpha() { ColorType::Rgba8 } else { ColorType::Rgb8 };
    encoder.encode(image.bytes(), image.width(), image.height(), color)?;
    Ok(bytes)
}
