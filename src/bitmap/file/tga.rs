//! TGA, with the extension area of its second version.

use image::codecs::tga::{TgaDecoder, TgaEncoder};

use super::metadata::Density;
use super::{CodecError, common};
use crate::Alpha;
use crate::bitmap::Image;

const HEADER_BYTES: usize = 18;

pub fn decode(bytes: &[u8]) -> Result<Image, CodecError> {
    let mut image = common::read(bytes, TgaDecoder::new)?;
    let (&[id_bytes, .., descriptor], rest) =
        bytes.split_first_chunk::<HEADER_BYTES>().ok_or("it is cut short")?;
    image.metadata.add_comment(rest.get(..id_bytes.into()).unwrap_or_default());
    let alpha_kind = extension_area(bytes).map(|area| read_extension_area(area, &mut image));
    let alpha_bits = descriptor & 0xf;
    if alpha_bits == 1 && alpha_kind.is_none_or(|kind| kind > 1) {
        image.omissions.push("its one bit of alpha".into());
    }
    // Writers that have no alpha for the fourth byte leave it zero, but many that have one do not
    // declare it.
    let is_undeclared = alpha_bits == 0 || alpha_kind.is_some_and(|kind| kind < 3);
    let channels = image.format().channels;
    if is_undeclared && channels.has_alpha() && image.alpha_range() == (0.0..=0.0) {
        let pixels = image.samples_mut().chunks_mut(channels.count());
        pixels.for_each(|pixel| pixel[channels.count() - 1] = u8::MAX);
    }
    Ok(if alpha_kind == Some(4) { image.with_alpha(Alpha::Premultiplied) } else { image })
}

fn extension_area(bytes: &[u8]) -> Option<&[u8; 495]> {
    let &[a, b, c, d, ..] = bytes.strip_suffix(b"TRUEVISION-XFILE.\0")?.last_chunk::<8>()?;
    let offset = u32::from_le_bytes([a, b, c, d]) as usize;
    bytes.get(offset..).filter(|_| offset >= HEADER_BYTES)?.first_chunk()
}

/// Returns the kind of alpha, where 3 is straight, 4 premultiplied and the others are none.
fn read_extension_area(area: &[u8; 495], image: &mut Image) -> u8 {
    let short = |at: usize| f64::from(u16::from_le_bytes([area[at], area[at + 1]]));
    let text = |line: &[u8]| {
        let line = line.split(|&byte| byte == 0).next().unwrap_or_default();
        String::from_utf8_lossy(line).trim().to_owned()
    };
    let metadata = &mut image.metadata;
    metadata.add_text("Author", &text(&area[2..43]));
    let lines: Vec<_> = area[43..367].chunks(81).map(text).collect();
    metadata.add_comment(lines.join("\n").trim_end().as_bytes());
    metadata.add_text("Job", &text(&area[379..420]));
    metadata.density = Density::of_aspect(short(474) / short(476));
    // Writers disagree on whether a gamma of 1 means linear or uncorrected, and viewers ignore it.
    let gamma = short(478) / short(480);
    if gamma.is_normal() && gamma != 1.0 && (gamma - 2.2).abs() > 0.05 {
        metadata.cannot_carry(format!("its gamma of {gamma:.2}"));
    }
    if area[482..486] != [0; 4] {
        metadata.cannot_carry("its colour correction table");
    }
    area[494]
}

/// The crate's runs go on from one row to the next, which the format's second version forbids and
/// Pillow refuses. So each row is encoded as an image of its own.
pub fn encode(image: &Image) -> Result<Vec<u8>, CodecError> {
    const HEIGHT: usize = 14;
    let (mut bytes, mut of_row) = (Vec::new(), Vec::new());
    for row in image.bytes().chunks(image.layout.row_samples()) {
        of_row.clear();
        TgaEncoder::new(&mut of_row).encode(row, image.width(), 1, common::color_type(image))?;
        bytes.extend(&of_row[if bytes.is_empty() { 0 } else { HEADER_BYTES }..]);
    }
    bytes[HEIGHT..][..2].copy_from_slice(&u16::try_from(image.height())?.to_le_bytes());
    Ok(bytes)
}
