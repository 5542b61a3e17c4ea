//! GIF, and the blocks that its decoder passes over.

use super::metadata::Density;
use image::codecs::gif::GifDecoder;

use super::{CodecError, LATER_FRAMES, common};
use crate::bitmap::Image;

pub fn decode(bytes: &[u8]) -> Result<Image, CodecError> {
    let mut image = common::read(bytes, GifDecoder::new)?;
    read_blocks(bytes, &mut image);
    Ok(image)
}

/// Goes as far as the second frame, or as the file makes sense.
fn read_blocks(bytes: &[u8], image: &mut Image) -> Option<()> {
    let palette_bytes = |flags: u8| if flags & 0x80 == 0 { 0 } else { 6 << (flags & 7) };
    let (&[.., flags, _, aspect], rest) = bytes.split_first_chunk::<13>()?;
    if aspect != 0 {
        image.metadata.density = Density::of_aspect((f64::from(aspect) + 15.0) / 64.0);
    }
    let (mut rest, mut has_frame) = (rest.get(palette_bytes(flags)..)?, false);
    loop {
        match *rest {
            [b',', ..] if has_frame => {
                image.omissions.push(LATER_FRAMES.into());
                return Some(());
            }
            [b',', _, _, _, _, _, _, _, _, flags, ref after @ ..] => {
                has_frame = true;
                rest = sub_blocks(after.get(palette_bytes(flags) + 1..)?, |_| {})?;
            }
            [b'!', label, ref after @ ..] => {
                let mut data = Vec::new();
                rest = sub_blocks(after, |block| data.extend_from_slice(block))?;
                match label {
                    0x01 => image.omissions.push("the text drawn over it".into()),
                    0xfe => image.metadata.add_comment(&data),
                    0xff if data.starts_with(XMP) => {
                        // It is stored whole, with a ramp after it that leads any reader of
                        // sub-blocks to their end.
                        let end = (after.len() - rest.len()).checked_sub(258)?;
                        image.metadata.read_xmp(after.get(1 + XMP.len()..end)?);
                    }
                    _ => {}
                }
                image.omissions.dedup();
            }
            _ => return None,
        }
    }
}

const XMP: &[u8] = b"XMP DataXMP";

/// Returns what follows them.
fn sub_blocks(mut rest: &[u8], mut take: impl FnMut(&[u8])) -> Option<&[u8]> {
    loop {
        let (&len, after) = rest.split_first()?;
        if len == 0 {
            return Some(after);
        }
        let block;
        (block, rest) = after.split_at_checked(len.into())?;
        take(block);
    }
}
