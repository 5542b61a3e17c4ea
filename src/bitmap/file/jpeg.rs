//! What the `image` crate's JPEG decoder passes over: damage, and the resolution.

use zune_jpeg::JpegDecoder;
use zune_jpeg::errors::DecodeErrors;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::metadata::Metadata;
use crate::bitmap::{Channels, Image};

/// Fills `image`, or fails where a lenient decoder would make up pixels.
pub fn decode_strictly(bytes: &[u8], image: &mut Image) -> Result<(), DecodeErrors> {
    let space = match image.format().channels {
        Channels::Gray => ColorSpace::Luma,
        Channels::GrayAlpha => ColorSpace::LumaA,
        Channels::Rgb => ColorSpace::RGB,
        Channels::Rgba => ColorSpace::RGBA,
    };
    let options = DecoderOptions::default().jpeg_set_out_colorspace(space).set_strict_mode(false);
    let options = options.set_max_width(usize::MAX).set_max_height(usize::MAX);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
    // Stray bytes among the headers are common, and harm no pixel.
    decoder.decode_headers()?;
    decoder.set_options(options.set_strict_mode(true));
    decoder.decode_into(image.samples_mut())
}

/// From the JFIF segment, which comes first if there is one.
pub fn read_resolution(bytes: &[u8], metadata: &mut Metadata) {
    let Some(&[_, _, unit @ (1 | 2), a, b, c, d]) =
        bytes.get(6..18).and_then(|segment| segment.strip_prefix(b"JFIF\0"))
    else {
        return;
    };
    let per_unit = [[a, b], [c, d]].map(|short| u16::from_be_bytes(short).into());
    metadata.set_resolution(per_unit, if unit == 1 { 1.0 } else { 1.0 / 2.54 });
}

/// Looks for the end marker, stepping over segments since a thumbnail in one has its own.
pub fn has_end(bytes: &[u8]) -> bool {
    let mut rest = &bytes[2..];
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
