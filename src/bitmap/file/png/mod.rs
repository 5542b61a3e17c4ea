//! PNG and its chunks.

mod deflate;
mod text;
mod write;

use std::iter::successors;

pub use self::write::{PngHeader, RowSink};
use super::color::PngColor;
use super::metadata::Density;
use super::{CodecError, LATER_FRAMES, common};
use crate::bitmap::Image;

const SIGNATURE_BYTES: usize = 8;

/// The type and the data of each chunk.
fn chunks(file: &[u8]) -> impl Iterator<Item = (&[u8; 4], &[u8])> {
    fn split(rest: &[u8]) -> Option<(&[u8; 4], &[u8], &[u8])> {
        let (len, rest) = rest.split_first_chunk()?;
        let (kind, rest) = rest.split_first_chunk()?;
        let (data, rest) = rest.split_at_checked(u32::from_be_bytes(*len) as usize)?;
        Some((kind, data, rest.get(4..)?))
    }
    let first = file.get(SIGNATURE_BYTES..).and_then(split);
    let all = successors(first, |&(.., rest)| split(rest)).map(|(kind, data, _)| (kind, data));
    all.take_while(|&(kind, _)| kind != b"IEND")
}

pub fn exif(file: &[u8]) -> Option<&[u8]> {
    chunks(file).find_map(|(kind, data)| (kind == b"eXIf").then_some(data))
}

pub fn decode(bytes: &[u8]) -> Result<Image, CodecError> {
    let mut image = common::read(bytes, common::png_decoder)?;
    let (metadata, mut texts) = (&mut image.metadata, text::Reader::new());
    let mut is_animated = false;
    for (kind, data) in chunks(bytes) {
        match (kind, data.as_chunks()) {
            (b"pHYs", (&[across, down], &[unit])) => {
                let per_unit = [across, down].map(|word| f64::from(u32::from_be_bytes(word)));
                metadata.density = match unit {
                    1 => Density::per_inch(per_unit.map(per_inch)),
                    _ => Density::relative(per_unit),
                };
            }
            (b"fdAT", _) => is_animated = true,
            (b"tEXt" | b"zTXt" | b"iTXt", _) => texts.read(kind, data, metadata),
            (b"iCCP", _) if image.icc_profile.is_none() => {
                metadata.cannot_carry("its colour profile, which is damaged");
            }
            (b"caBX", _) => metadata.cannot_carry("its content credentials"),
            _ if PngColor::TYPES.contains(&kind) => metadata.png_color.insert(kind, data),
            // These are read elsewhere,
            (b"IHDR" | b"PLTE" | b"tRNS" | b"IDAT" | b"iCCP" | b"eXIf" | b"acTL" | b"fcTL", _) => {}
            // and these are hints about how this file was stored, or for displays of few colours.
            (b"tIME" | b"sBIT" | b"bKGD" | b"hIST" | b"sPLT" | b"iDOT", _) => {}
            _ => metadata.cannot_carry(format!("its {} chunk", kind.escape_ascii())),
        }
    }
    image.omissions.extend(is_animated.then(|| LATER_FRAMES.into()));
    Ok(image)
}

/// A whole number of pixels to an inch, if that is what was rounded to these.
fn per_inch(per_metre: f64) -> f64 {
    let (exact, whole) = (per_metre * 0.0254, (per_metre * 0.0254).round());
    if (exact - whole).abs() < 0.0254 { whole } else { exact }
}
