//! TIFF. The `image` crate lacks its palettes, grey floats, grey with alpha and associated alpha.

use std::borrow::Cow;
use std::io::Cursor;

use image::metadata::Orientation;
use tiff::ColorType;
use tiff::decoder::ifd::Value;
use tiff::decoder::{ChunkType, Decoder, DecodingResult, Limits};
use tiff::encoder::compression::{CompressionAlgorithm, Deflate};
use tiff::encoder::{DeflateLevel, Rational, TiffEncoder};
use tiff::tags::{
    ByteOrder, CompressionMethod, ExtraSamples, PhotometricInterpretation, ResolutionUnit,
    SampleFormat, Tag,
};

use super::{
    CodecError, Compression, FileFormat, MAX_DECODED_BYTES, Metadata, check_decoded_bytes, common,
};
use crate::bitmap::{Channels, Depth, Format, Image};
use crate::{Alpha, loops};

type Reader<'a> = Decoder<Cursor<&'a [u8]>>;

fn open(bytes: &[u8]) -> Result<Reader<'_>, CodecError> {
    let mut limits = Limits::default();
    limits.decoding_buffer_size = MAX_DECODED_BYTES.try_into().unwrap_or(usize::MAX);
    limits.intermediate_buffer_size = bytes.len();
    Ok(Decoder::new(Cursor::new(bytes))?.with_limits(limits))
}

pub fn size(bytes: &[u8]) -> Result<([u32; 2], Orientation), CodecError> {
    let mut reader = open(bytes)?;
    let orientation = reader.find_tag_unsigned(Tag::Orientation)?.and_then(Orientation::from_exif);
    Ok((reader.dimensions()?.into(), orientation.unwrap_or(Orientation::NoTransforms)))
}

pub fn decode(bytes: &[u8]) -> Result<Image, CodecError> {
    let bytes = &*with_high_bits_first(bytes)?;
    let mut reader = open(bytes)?;
    match reader.find_tag_unsigned(Tag::Compression)?.map(CompressionMethod::from_u16_exhaustive) {
        Some(CompressionMethod::Huffman | CompressionMethod::Fax3) => Err("CCITT Group 3"),
        Some(CompressionMethod::JPEG) => Err("old-style JPEG"),
        Some(CompressionMethod::ZSTD) => Err("ZSTD"),
        _ => Ok(()),
    }
    .map_err(|name| format!("{name} compression is not supported"))?;

    let interpretation = reader.get_tag_unsigned(Tag::PhotometricInterpretation)?;
    let orientation = reader.find_tag_unsigned(Tag::Orientation)?.and_then(Orientation::from_exif);
    let (mut image, orientation) = match PhotometricInterpretation::from_u16(interpretation) {
        Some(PhotometricInterpretation::CMYK) => (common::decode(bytes, FileFormat::Tiff)?, None),
        Some(PhotometricInterpretation::RGBPalette) => {
            (read_indexed(&mut reader, bytes)?, orientation)
        }
        _ => (read_samples(&mut reader)?, orientation),
    };
    image.icc_profile = reader.get_tag_u8_vec(Tag::IccProfile).ok();
    image.omissions.extend(reader.more_images().then(|| "the pages after the first".into()));
    read_metadata(&mut reader, &mut image.metadata);
    Ok(image.upright(orientation.unwrap_or(Orientation::NoTransforms))?)
}

/// The `tiff` crate ignores `FillOrder`. As in libtiff, it applies to the compressed bytes.
fn with_high_bits_first(bytes: &[u8]) -> Result<Cow<'_, [u8]>, CodecError> {
    let mut reader = open(bytes)?;
    let is_jpeg =
        reader.find_tag_unsigned(Tag::Compression)? == Some(CompressionMethod::ModernJPEG.to_u16());
    if reader.find_tag_unsigned(Tag::FillOrder)? != Some(2_u16) || is_jpeg {
        return Ok(Cow::Borrowed(bytes));
    }
    let tags = match reader.get_chunk_type() {
        ChunkType::Strip => [Tag::StripOffsets, Tag::StripByteCounts],
        ChunkType::Tile => [Tag::TileOffsets, Tag::TileByteCounts],
    };
    let [offsets, lengths] = tags.map(|tag| reader.get_tag_u64_vec(tag));
    let mut chunks: Vec<_> = offsets?.into_iter().zip(lengths?).collect();
    chunks.sort_unstable();
    // Chunks may share bytes, which must be reversed only once.
    let (mut copy, mut done) = (bytes.to_vec(), 0);
    for (offset, length) in chunks {
        let [start, end] = [offset, offset.saturating_add(length)]
            .map(|at| at.clamp(done as u64, bytes.len() as u64) as usize);
        copy[start..end].iter_mut().for_each(|byte| *byte = byte.reverse_bits());
        done = end;
    }
    Ok(Cow::Owned(copy))
}

fn read_metadata(reader: &mut Reader<'_>, metadata: &mut Metadata) {
    let mut find = |tag| reader.find_tag(tag).ok().flatten();
    let unit_inches = match find(Tag::ResolutionUnit).and_then(|unit| unit.into_u16().ok()) {
        None | Some(2) => Some(1.0),
        Some(3) => Some(1.0 / 2.54),
        _ => None,
    };
    let per_unit = [Tag::XResolution, Tag::YResolution].map(|tag| match find(tag)? {
        Value::Rational(top, bottom) => Some(f64::from(top) / f64::from(bottom)),
        _ => None,
    });
    if let ([Some(across), Some(down)], Some(inches)) = (per_unit, unit_inches) {
        metadata.set_resolution([across, down], inches);
    }
    let kinds = [(34_665, "its EXIF data"), (700, "its XMP data"), (33_723, "its IPTC data")];
    let found = kinds.into_iter().filter(|&(tag, _)| find(Tag::from_u16_exhaustive(tag)).is_some());
    metadata.uncarried = found.map(|(_, name)| name).collect();
}

fn read_samples(reader: &mut Reader<'_>) -> Result<Image, CodecError> {
    let color = reader.colortype()?;
    let channels = match color {
        ColorType::Gray(1 | 2 | 4 | 8 | 16 | 32 | 64) => Channels::Gray,
        ColorType::Multiband { bit_depth: 8 | 16 | 32 | 64, num_samples: 2 } => Channels::GrayAlpha,
        ColorType::RGB(8 | 16 | 32 | 64) | ColorType::YCbCr(8) => Channels::Rgb,
        ColorType::RGBA(8 | 16 | 32 | 64) => Channels::Rgba,
        _ => {
            let bits = color.bit_depth();
            return Err(
                format!("{color:?} pixels, of {bits} bits a sample, are not supported").into()
            );
        }
    };
    let (width, height) = reader.dimensions()?;
    check_decoded_bytes(reader.image_buffer_layout()?.complete_len as u64)?;
    let mut samples = DecodingResult::U8(Vec::new());
    let planes = reader.read_image_to_buffer(&mut samples)?.planes.min(channels.count());
    let depth = match &samples {
        DecodingResult::U8(packed) if color.bit_depth() < 8 => {
            samples = DecodingResult::U8(unpack(packed, width, color.bit_depth()));
            Depth::U8
        }
        DecodingResult::F64(doubles) => {
            samples = DecodingResult::F32(doubles.iter().map(|&double| double as f32).collect());
            Depth::F32
        }
        DecodingResult::U8(_) => Depth::U8,
        DecodingResult::U16(_) => Depth::U16,
        DecodingResult::F16(_) => Depth::F16,
        DecodingResult::F32(_) => Depth::F32,
        _ => return Err("signed integers and those of over 16 bits are not supported".into()),
    };

    let mut image = Image::for_file(width, height, Format::new(channels, depth))?;
    let (samples, pixel_bytes) = (samples.as_buffer(0), image.format().pixel_bytes());
    let samples = samples.as_bytes().get(..image.layout.bytes()).ok_or("samples are missing")?;
    let share = pixel_bytes / planes;
    for (index, plane) in samples.chunks(samples.len() / planes).enumerate() {
        for (pixel, part) in image.samples_mut().chunks_mut(pixel_bytes).zip(plane.chunks(share)) {
            pixel[index * share..][..share].copy_from_slice(part);
        }
    }
    if color == ColorType::YCbCr(8) {
        image.samples_mut().as_chunks_mut().0.iter_mut().for_each(ycbcr_to_rgb);
    }
    let extra = reader.find_tag_unsigned_vec::<u16>(Tag::ExtraSamples)?.unwrap_or_default();
    if extra.len() > usize::from(channels.has_alpha()) {
        image.omissions.push("the channels beyond colour and alpha".into());
    }
    let is_associated = extra.first() == Some(&ExtraSamples::AssociatedAlpha.to_u16());
    Ok(image.with_alpha(if is_associated { Alpha::Premultiplied } else { Alpha::Straight }))
}

/// Widens samples of 1, 2 or 4 bits to the range of a byte. Each row starts on a byte.
fn unpack(packed: &[u8], width: u32, bits: u8) -> Vec<u8> {
    let (width, bits, top) = (width as usize, usize::from(bits), (1 << bits) - 1);
    let sample = move |row: &[u8], bit: usize| (row[bit / 8] >> (8 - bits - bit % 8)) & top;
    let rows = packed.chunks_exact((width * bits).div_ceil(8));
    rows.flat_map(|row| (0..width).map(move |x| sample(row, x * bits) * (255 / top))).collect()
}

/// As JPEG defines it, which is the compression that such files use.
fn ycbcr_to_rgb(pixel: &mut [u8; 3]) {
    let [luma, blue, red] = pixel.map(f32::from);
    let (blue, red) = (blue - 128.0, red - 128.0);
    let offsets = [1.402 * red, -0.344_136 * blue - 0.714_136 * red, 1.772 * blue];
    *pixel = offsets.map(|offset| (luma + offset).round() as u8);
}

/// The `tiff` crate refuses palettes, so this shows it the indices as a grey image.
fn read_indexed(reader: &mut Reader<'_>, bytes: &[u8]) -> Result<Image, CodecError> {
    let colors = reader.get_tag_u16_vec(Tag::ColorMap)?;
    let entries = colors.len() / 3;
    // Some writers store bytes where the format asks for 16 bits.
    let shift = if colors.iter().all(|&level| level < 256) { 0 } else { 8 };
    let grey =
        read_samples(&mut open(&relabel_as_grey(reader, bytes).ok_or("its tags are damaged")?)?)?;
    let is_plain = grey.format().channels == Channels::Gray && [2, 4, 16, 256].contains(&entries);
    let levels =
        grey.samples::<u8>().filter(|_| is_plain).ok_or("its kind of palette is not supported")?;
    let mut image =
        Image::for_file(grey.width(), grey.height(), Format::new(Channels::Rgb, Depth::U8))?;
    for (pixel, &level) in image.samples_mut().as_chunks_mut().0.iter_mut().zip(levels) {
        let index = usize::from(level) * (entries - 1) / 255;
        *pixel = [0, 1, 2].map(|channel| (colors[channel * entries + index] >> shift) as u8);
    }
    Ok(image)
}

fn relabel_as_grey(reader: &mut Reader<'_>, bytes: &[u8]) -> Option<Vec<u8>> {
    let short = match reader.byte_order() {
        ByteOrder::LittleEndian => u16::to_le_bytes,
        ByteOrder::BigEndian => u16::to_be_bytes,
    };
    let is_big = bytes[2..4] == short(43);
    let (count_bytes, entry_bytes, value_at) = if is_big { (8, 20, 12) } else { (2, 12, 8) };
    let mut copy = bytes.to_vec();
    let directory = copy.get_mut(reader.ifd_pointer()?.0 as usize + count_bytes..)?;
    let tag = short(Tag::PhotometricInterpretation.to_u16());
    let entry = directory.chunks_exact_mut(entry_bytes).find(|entry| entry.starts_with(&tag))?;
    entry[value_at..][..2].copy_from_slice(&short(PhotometricInterpretation::BlackIsZero.to_u16()));
    Some(copy)
}

/// The crate's image encoder is compiled anew for each kind of pixel, and uses one thread.
pub fn encode(image: &Image, compression: Compression) -> Result<Vec<u8>, CodecError> {
    const STRIP_BYTES: usize = 1 << 20;

    let Format { channels, depth, alpha } = image.format();
    let row_bytes = image.width() as usize * image.format().pixel_bytes();
    let strip_rows = STRIP_BYTES.div_ceil(row_bytes);
    let level = match compression {
        Compression::Fast => DeflateLevel::Fast,
        Compression::Balanced => DeflateLevel::Balanced,
        Compression::Best => DeflateLevel::Best,
    };
    let strips = loops::map_ranges(image.bytes().len(), strip_rows * row_bytes, &|strip| {
        let (mut deflate, mut packed) = (Deflate::with_level(level), Vec::new());
        deflate.write_to(&mut packed, &image.bytes()[strip]).map(|_| packed)
    });

    let mut bytes = Vec::new();
    let mut file = TiffEncoder::new(Cursor::new(&mut bytes))?;
    let mut page = file.image_directory()?;
    let (mut offsets, mut lengths) = (Vec::new(), Vec::new());
    for strip in strips {
        let strip = strip?;
        let offset = u32::try_from(page.write_data(&strip[..])?);
        offsets.push(offset.map_err(|_| "it would be over 4 GiB")?);
        lengths.push(strip.len() as u32);
    }
    for (tag, values) in [
        (Tag::ImageWidth, &[image.width()][..]),
        (Tag::ImageLength, &[image.height()]),
        (Tag::RowsPerStrip, &[strip_rows as u32]),
        (Tag::StripOffsets, &offsets),
        (Tag::StripByteCounts, &lengths),
    ] {
        page.write_tag(tag, values)?;
    }
    let interpretation = match channels.has_color() {
        true => PhotometricInterpretation::RGB,
        false => PhotometricInterpretation::BlackIsZero,
    };
    let samples = if depth.is_float() { SampleFormat::IEEEFP } else { SampleFormat::Uint };
    let (unit, resolution) = match image.metadata.resolution {
        Some(per_inch) => (ResolutionUnit::Inch, per_inch),
        None => (ResolutionUnit::None, [1.0; 2]),
    };
    let extra = match alpha {
        Alpha::Premultiplied => ExtraSamples::AssociatedAlpha,
        Alpha::Straight => ExtraSamples::UnassociatedAlpha,
    };
    for (tag, value, count) in [
        (Tag::BitsPerSample, 8 * depth.bytes() as u16, channels.count()),
        (Tag::SampleFormat, samples.to_u16(), channels.count()),
        (Tag::SamplesPerPixel, channels.count() as u16, 1),
        (Tag::PhotometricInterpretation, interpretation.to_u16(), 1),
        (Tag::Compression, CompressionMethod::Deflate.to_u16(), 1),
        (Tag::ResolutionUnit, unit.to_u16(), 1),
        (Tag::ExtraSamples, extra.to_u16(), channels.has_alpha().into()),
    ] {
        if count > 0 {
            page.write_tag(tag, &[value; 4][..count])?;
        }
    }
    for (tag, pixels) in [Tag::XResolution, Tag::YResolution].into_iter().zip(resolution) {
        page.write_tag(tag, Rational { n: (pixels * 100.0).round() as u32, d: 100 })?;
    }
    if let Some(profile) = image.profile_for(FileFormat::Tiff) {
        page.write_tag(Tag::IccProfile, &profile[..])?;
    }
    page.finish()?;
    Ok(bytes)
}
