//! TIFF. The `tiff` crate unpacks the samples, and what they mean is worked out here.

mod pixels;
mod samples;
mod write;

use std::io::Cursor;

use tiff::decoder::{Decoder, Limits};
use tiff::tags::Tag;

pub use self::write::encode;
use super::metadata::ifd::{self, Directory, Field, Parsed};
use super::metadata::{Metadata, exif};
use super::{CodecError, MAX_DECODED_BYTES};
use crate::bitmap::Image;

const XMP: u16 = 700;

type Reader<'a> = Decoder<Cursor<&'a [u8]>>;

fn open(bytes: &[u8]) -> Result<Reader<'_>, CodecError> {
    let mut limits = Limits::default();
    limits.decoding_buffer_size = MAX_DECODED_BYTES.try_into().unwrap_or(usize::MAX);
    limits.intermediate_buffer_size = bytes.len();
    Ok(Decoder::new(Cursor::new(bytes))?.with_limits(limits))
}

fn field(page: &Directory, tag: Tag) -> Option<&Field> {
    page.fields.get(&tag.to_u16())
}

fn integer(page: &Directory, tag: Tag) -> Option<u32> {
    page.integer(tag.to_u16())
}

pub fn size(bytes: &[u8]) -> Result<[u32; 2], CodecError> {
    Ok(open(bytes)?.dimensions()?.into())
}

pub fn decode(bytes: &[u8]) -> Result<Image, CodecError> {
    let parsed = ifd::parse(bytes).ok_or("it is cut short before its first directory")?;
    let mut image = pixels::read(bytes, &parsed)?;
    let omissions = [
        (open(bytes)?.more_images(), "the pages after the first"),
        (parsed.root.fields.contains_key(&330), "its sub-images"),
        (parsed.root.fields.contains_key(&37_724), "its Photoshop layers"),
    ];
    image.omissions.extend(omissions.into_iter().filter(|it| it.0).map(|it| it.1.into()));
    read_metadata(parsed, &mut image.metadata);
    Ok(image)
}

fn read_metadata(mut parsed: Parsed, metadata: &mut Metadata) {
    let page = &mut parsed.root;
    if let Some(xmp) = page.fields.get(&XMP) {
        metadata.read_xmp(&xmp.bytes);
    }
    if let Some(([x, y], [a, b, c, d, e, f])) = page.array(318).zip(page.array(319)) {
        metadata.png_color.insert_chromaticities([x, y, a, b, c, d, e, f].map(|it| it as f32));
    }
    let has_profile = field(page, Tag::IccProfile).is_some();
    let mut unknown = Vec::new();
    page.fields.retain(|&tag, field| {
        let has = |text: &str| field.bytes.windows(text.len()).any(|it| it == text.as_bytes());
        let name = match tag {
            301 if !has_profile => "its transfer function",
            // These three describe the shape of the data, and readers would trust them.
            exif::DESCRIPTION if has("ImageJ=") => "its ImageJ description",
            exif::DESCRIPTION if has("<OME") => "its OME description",
            exif::DESCRIPTION if field.bytes.starts_with(b"{\"shape\"") => return false,
            33_550 | 33_922 | 34_264 | 34_735..=34_737 => "its georeferencing",
            33_723 | 34_377 => "its IPTC and Photoshop data",
            42_112 | 42_113 => "its GDAL metadata",
            37_724 => return false,
            // Ratings, the copyright, and EXIF's tags, which some writers put here.
            18_246 | 18_249 | 33_432..=33_437 | 34_850..=34_869 | 36_864..=42_240 => return true,
            _ if tag <= XMP || exif::is_structural(tag) => return true,
            // A private tag may point into this file.
            _ => {
                unknown.push(tag.to_string());
                return false;
            }
        };
        metadata.cannot_carry(name);
        false
    });
    if !unknown.is_empty() {
        metadata.cannot_carry(format!("its TIFF tags {}", unknown.join(", ")));
    }
    metadata.read_directory(parsed);
}
