//! TIFF. The `image` crate lacks its palettes, grey floats, grey with alpha and associated alpha.

use std::io::Cursor;

use image::metadata::Orientation;
use tiff::ColorType;
use tiff::decoder::{Decoder, DecodingResult, Limits};
use tiff::encoder::compression::{CompressionAlgorithm, Deflate};
use tiff::encoder::{DeflateLevel, Rational, TiffEncoder};
use tiff::tags::{
    ByteOrder, CompressionMethod, ExtraSamples, PhotometricInterpretation, ResolutionUnit,
    SampleFormat, Tag,
};

use super::{Fault, FileFormat, MAX_DECODED_BYTES, check_decoded_bytes, common};
use crate::bitmap::{Channels, Depth, Format, Image};
use crate::{Alpha, loops};

type Reader<'a> = Decoder<Cursor<&'a [u8]>>;

fn open(bytes: &[u8]) -> Result<Reader<'_>, Fault> {
    let mut limits = Limits::default();
    limits.decoding_buffer_size = MAX_DECODED_BYTES.try_into().unwrap_or(usize::MAX);
    limits.intermediate_buffer_size = bytes.len();
    Ok(Decoder::new(Cursor::new(bytes))?.with_limits(limits))
}

pub fn decode(bytes: &[u8]) -> Result<Image, Fault> {
    let mut reader = open(bytes)?;
    let interpretation = reader.get_tag_unsigned(Tag::PhotometricInterpretation)?;
    let mut image = match PhotometricInterpretation::from_u16(interpretation) {
        Some(PhotometricInterpretation::CMYK) => return common::decode(bytes, FileFormat::Tiff),
        Some(PhotometricInterpretation::RGBPalette) => read_indexed(&mut reader, bytes)?,
        _ => read_samples(&mut reader)?,
    };
    image.icc_profile = reader.get_tag_u8_vec(Tag::IccProfile).ok();
    image.omissions.extend(reader.more_images().then(|| "the pages after the first".into()));
    let orientation = reader.find_tag_unsigned(Tag::Orientation)?.and_then(Orientation::from_exif);
    Ok(image.upright(orientation.unwrap_or(Orientation::NoTransforms))?)
}

fn read_samples(reader: &mut Reader<'_>) -> Result<Image, Fault> {
    let color = reader.colortype()?;
    let channels = match color {
        ColorType::Gray(1 | 2 | 4 | 8 | 16 | 32 | 64) => Channels::Gray,
        ColorType::Multiband { bit_depth: 8 | 16 | 32 | 64, num_samples: 2 } => Channels::GrayAlpha,
        ColorType::RGB(8 | 16 | 32 | 64) | ColorType::YCbCr(8) => Channels::Rgb,
        ColorType::RGBA(8 | 16 | 32 | 64) => Channels::Rgba,
        _ => return Err(format!("{color:?} pixels are not supported").into()),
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
fn read_indexed(reader: &mut Reader<'_>, bytes: &[u8]) -> Result<Image, Fault> {
    let colors = reader.get_tag_u16_vec(Tag::ColorMap)?;
    let entries = colors.len() / 3;
    let grey =
        read_samples(&mut open(&relabel_as_grey(reader, bytes).ok_or("its tags are damaged")?)?)?;
    let is_plain = grey.format().channels == Channels::Gray && [2, 4, 16, 256].contains(&entries);
    let levels =
        grey.samples::<u8>().filter(|_| is_plain).ok_or("its kind of palette is not supported")?;
    let mut image =
        Image::for_file(grey.width(), grey.height(), Format::new(Channels::Rgb, Depth::U8))?;
    for (pixel, &level) in image.samples_mut().as_chunks_mut().0.iter_mut().zip(levels) {
        let index = usize::from(level) * (entries - 1) / 255;
        *pixel = [0, 1, 2].map(|channel| (colors[channel * entries + index] >> 8) as u8);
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
pub fn encode(image: &Image) -> Result<Vec<u8>, Fault> {
    const STRIP_BYTES: usize = 1 << 20;

    let Format { channels, depth, alpha } = image.format();
    let row_bytes = image.width() as usize * image.format().pixel_bytes();
    let strip_rows = STRIP_BYTES.div_ceil(row_bytes);
    let strips = loops::map_ranges(image.bytes().len(), strip_rows * row_bytes, &|strip| {
        let (mut deflate, mut packed) = (Deflate::with_level(DeflateLevel::Fast), Vec::new());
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
        (Tag::ResolutionUnit, ResolutionUnit::None.to_u16(), 1),
        (Tag::ExtraSamples, extra.to_u16(), channels.has_alpha().into()),
    ] {
        if count > 0 {
            page.write_tag(tag, &[value; 4][..count])?;
        }
    }
    for tag in [Tag::XResolution, Tag::YResolution] {
        page.write_tag(tag, Rational { n: 1, d: 1 })?;
    }
    if let Some(profile) = image.matching_icc_profile() {
        page.write_tag(Tag::IccProfile, profile)?;
    }
    page.finish()?;
    Ok(bytes)
}
