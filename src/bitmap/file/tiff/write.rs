//! Writing a TIFF. The crate's encoder is compiled anew for each kind of pixel, and uses one thread.

use std::io::Write;

use flate2::write::ZlibEncoder;
use tiff::tags::{CompressionMethod, ExtraSamples, PhotometricInterpretation, SampleFormat, Tag};

use super::XMP;
use crate::bitmap::file::metadata::exif;
use crate::bitmap::file::metadata::ifd::{self, ByteOrder, Field};
use crate::bitmap::file::{CodecError, Compression, FileFormat};
use crate::bitmap::{Format, Image};
use crate::{Alpha, loops};

const STRIP_BYTES: usize = 1 << 20;

pub fn encode(image: &Image, compression: Compression) -> Result<Vec<u8>, CodecError> {
    let Format { channels, depth, alpha } = image.format();
    let row_bytes = image.width() as usize * image.format().pixel_bytes();
    let strip_rows = STRIP_BYTES.div_ceil(row_bytes);
    let strips = loops::map_ranges(image.bytes().len(), strip_rows * row_bytes, &|strip| {
        let mut encoder = ZlibEncoder::new(Vec::new(), compression.deflate_level());
        encoder.write_all(&image.bytes()[strip]).and_then(|()| encoder.finish())
    });

    let carried = image.carried(FileFormat::Tiff);
    let mut page = carried.exif.root;
    let mut file = ifd::Writer::new(&page, ByteOrder::NATIVE);
    let (mut offsets, mut lengths) = (Vec::new(), Vec::new());
    for strip in strips {
        let strip = strip?;
        offsets.push(file.append(&strip));
        lengths.push(strip.len() as u32);
    }
    let interpretation = match channels.has_color() {
        true => PhotometricInterpretation::RGB,
        false => PhotometricInterpretation::BlackIsZero,
    };
    let samples = if depth.is_float() { SampleFormat::IEEEFP } else { SampleFormat::Uint };
    let extra = match alpha {
        Alpha::Premultiplied => ExtraSamples::AssociatedAlpha,
        Alpha::Straight => ExtraSamples::UnassociatedAlpha,
    };
    let each_channel = |value| Field::shorts(&[value; 4][..channels.count()]);
    let profile = image.profile_for(FileFormat::Tiff);
    let fields = [
        (Tag::ImageWidth, Field::longs(&[image.width()])),
        (Tag::ImageLength, Field::longs(&[image.height()])),
        (Tag::RowsPerStrip, Field::longs(&[strip_rows as u32])),
        (Tag::StripOffsets, Field::longs(&offsets)),
        (Tag::StripByteCounts, Field::longs(&lengths)),
        (Tag::BitsPerSample, each_channel(8 * depth.bytes() as u16)),
        (Tag::SampleFormat, each_channel(samples.to_u16())),
        (Tag::SamplesPerPixel, Field::shorts(&[channels.count() as u16])),
        (Tag::PhotometricInterpretation, Field::shorts(&[interpretation.to_u16()])),
        (Tag::Compression, Field::shorts(&[CompressionMethod::Deflate.to_u16()])),
    ];
    let optional = [
        channels.has_alpha().then(|| (Tag::ExtraSamples, Field::shorts(&[extra.to_u16()]))),
        profile.map(|it| (Tag::IccProfile, Field::new(ifd::UNDEFINED, it.into_owned()))),
        carried.xmp.map(|xmp| (Tag::Unknown(XMP), Field::new(ifd::BYTE, xmp.bytes()))),
    ];
    let fields = fields.into_iter().chain(optional.into_iter().flatten());
    page.fields.extend(fields.map(|(tag, field)| (tag.to_u16(), field)));
    exif::set_density(&mut page, carried.density);
    let bytes = file.finish(&page);
    u32::try_from(bytes.len()).map_err(|_| "it would be over 4 GiB")?;
    Ok(bytes)
}
