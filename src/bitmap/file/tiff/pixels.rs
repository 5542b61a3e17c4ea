//! What a TIFF's samples mean.

use std::borrow::Cow;

use tiff::tags::Tag;

use super::samples::Samples;
use super::{field, integer};
use crate::Alpha;
use crate::bitmap::file::CodecError;
use crate::bitmap::file::metadata::ifd::{Directory, Parsed};
use crate::bitmap::{Channels, Depth, Format, Image};

const JPEG: u32 = 7;

/// What the first samples of a pixel are.
#[derive(Clone, Copy, PartialEq)]
enum Model {
    Gray,
    Palette,
    Rgb,
    YCbCr,
    Cmyk,
}

impl Model {
    fn of(page: &Directory) -> Result<Self, String> {
        const INK_SET: u16 = 332;
        let name = match integer(page, Tag::PhotometricInterpretation) {
            Some(0 | 1) => return Ok(Self::Gray),
            Some(2) => return Ok(Self::Rgb),
            Some(3) => return Ok(Self::Palette),
            Some(5) if page.integer(INK_SET) != Some(2) => return Ok(Self::Cmyk),
            Some(6) => return Ok(Self::YCbCr),
            Some(4) => "a transparency mask",
            Some(5) => "other inks than CMYK",
            Some(8..=10) => "Lab colour",
            Some(32_803 | 34_892) => "camera raw data",
            Some(32_844 | 32_845) => "LogLuv colour",
            _ => "an unknown kind of colour",
        };
        Err(format!("its pixels are {name}, which is not supported"))
    }

    fn samples(self) -> usize {
        match self {
            Self::Gray | Self::Palette => 1,
            Self::Rgb | Self::YCbCr => 3,
            Self::Cmyk => 4,
        }
    }
}

fn check_compression(page: &Directory) -> Result<(), String> {
    let name = match integer(page, Tag::Compression) {
        Some(2 | 3) => "CCITT Group 3",
        Some(6) => "old-style JPEG",
        Some(33_003..=33_005 | 34_712) => "JPEG 2000",
        Some(34_887) => "LERC",
        Some(34_925) => "LZMA",
        Some(50_000) => "ZSTD",
        Some(50_001) => "WebP",
        Some(50_002 | 52_546) => "JPEG XL",
        _ => return Ok(()),
    };
    Err(format!("{name} compression is not supported"))
}

pub fn read(bytes: &[u8], parsed: &Parsed) -> Result<Image, CodecError> {
    let page = &parsed.root;
    check_compression(page)?;
    let model = Model::of(page)?;
    let count = integer(page, Tag::SamplesPerPixel).unwrap_or(1) as usize;
    let further = count.checked_sub(model.samples()).ok_or("its pixels have too few samples")?;
    // Of the first further sample: 0 for other data, and 1 or 2 for associated or straight alpha.
    let meaning = integer(page, Tag::ExtraSamples).unwrap_or(if further == 1 { 2 } else { 0 });
    let has_alpha = further > 0 && matches!(meaning, 1 | 2);

    let mut bytes = with_high_bits_first(bytes, page);
    // The crate refuses palettes, and misreads colour that has further samples under a predictor.
    // It reads any number of grey samples.
    if model == Model::Palette
        || (model != Model::Gray && further > usize::from(model == Model::Rgb && has_alpha))
    {
        parsed.overwrite(bytes.to_mut(), Tag::PhotometricInterpretation.to_u16(), 1);
    }
    let mut samples = Samples::read(bytes, parsed, count)?;
    let profile = field(page, Tag::IccProfile).map(|profile| profile.bytes.clone());

    let alpha = has_alpha.then_some(model.samples());
    let mut image = match model {
        Model::Gray | Model::Rgb => samples.select((0..model.samples()).chain(alpha))?,
        _ => {
            let mut colors = samples.select(0..model.samples())?;
            match model {
                Model::Cmyk => colors = colors.inks_to_srgb(profile.as_deref())?,
                Model::Palette => colors = look_up(&colors, page)?,
                _ => ycbcr_to_rgb(&mut colors, page)?,
            }
            if has_alpha {
                colors = join(&colors, &samples.select(alpha.into_iter())?)?;
            }
            colors
        }
    };
    image.icc_profile = profile.filter(|_| model != Model::Cmyk);
    if further > usize::from(has_alpha) {
        image.omissions.push("the channels beyond colour and alpha".into());
    }
    if (model, meaning, has_alpha) == (Model::Cmyk, 1, true) {
        image.omissions.push("the premultiplication of its inks, so edges may show light".into());
    } else if meaning == 1 {
        image = image.with_alpha(Alpha::Premultiplied);
    }
    Ok(image)
}

/// The `tiff` crate ignores `FillOrder`. As in libtiff, it applies to the compressed bytes.
fn with_high_bits_first<'a>(bytes: &'a [u8], page: &Directory) -> Cow<'a, [u8]> {
    if integer(page, Tag::FillOrder) != Some(2) || integer(page, Tag::Compression) == Some(JPEG) {
        return Cow::Borrowed(bytes);
    }
    let list = |strips, tiles| {
        let list = field(page, strips).or(field(page, tiles));
        list.into_iter().flat_map(|list| list.numbers()).map(|number| number as usize)
    };
    let lengths = list(Tag::StripByteCounts, Tag::TileByteCounts);
    let mut chunks: Vec<_> = list(Tag::StripOffsets, Tag::TileOffsets).zip(lengths).collect();
    chunks.sort_unstable();
    // Chunks may share bytes, which must be reversed only once.
    let (mut copy, mut done) = (bytes.to_vec(), 0);
    for (offset, length) in chunks {
        let [start, end] =
            [offset, offset.saturating_add(length)].map(|at| at.clamp(done, bytes.len()));
        copy[start..end].iter_mut().for_each(|byte| *byte = byte.reverse_bits());
        done = end;
    }
    Cow::Owned(copy)
}

/// RGB and an alpha of the same depth, as RGBA.
fn join(colors: &Image, alpha: &Image) -> crate::Result<Image> {
    let (depth, size) = (alpha.format().depth, alpha.format().pixel_bytes());
    let mut image = colors.convert(Format::new(Channels::Rgba, depth))?;
    for (pixel, alpha) in image.samples_mut().chunks_mut(4 * size).zip(alpha.bytes().chunks(size)) {
        pixel[3 * size..].copy_from_slice(alpha);
    }
    Ok(image)
}

/// By the page's own coefficients and range, or else as JPEG defines it.
fn ycbcr_to_rgb(image: &mut Image, page: &Directory) -> Result<(), CodecError> {
    if image.format().depth != Depth::U8 {
        return Err("YCbCr of other than 8 bits is not supported".into());
    }
    let [of_red, of_green, of_blue] = page.array(529).unwrap_or([0.299, 0.587, 0.114]);
    let range = page.array(532).filter(|_| integer(page, Tag::Compression) != Some(JPEG));
    let range = range.unwrap_or([0.0, 255.0, 128.0, 255.0, 128.0, 255.0]);
    for pixel in image.samples_mut::<u8>().as_chunks_mut::<3>().0 {
        let [luma, blue, red] = [(0, 255.0), (1, 127.0), (2, 127.0)].map(|(at, span)| {
            (f64::from(pixel[at]) - range[2 * at]) * span / (range[2 * at + 1] - range[2 * at])
        });
        let (red, blue) = (luma + red * (2.0 - 2.0 * of_red), luma + blue * (2.0 - 2.0 * of_blue));
        let green = (luma - of_red * red - of_blue * blue) / of_green;
        *pixel = [red, green, blue].map(|level| (level + 0.5) as u8);
    }
    Ok(())
}

/// The colours of indices that were read as levels of grey.
fn look_up(indices: &Image, page: &Directory) -> Result<Image, CodecError> {
    let map = field(page, Tag::ColorMap).ok_or("its colour map is missing")?;
    let colors: Vec<_> = map.numbers().map(|level| level as u16).collect();
    let (entries, bits) = (colors.len() / 3, integer(page, Tag::BitsPerSample).unwrap_or(1));
    let levels = indices.samples::<u8>().ok_or("a palette of over 8 bits is not supported")?;
    let last = (1 << bits) - 1;
    if entries <= last {
        return Err("its colour map is too short".into());
    }
    // Some writers store bytes where the format asks for 16 bits.
    let shift = if colors.iter().all(|&level| level < 256) { 0 } else { 8 };
    let format = Format::new(Channels::Rgb, Depth::U8);
    let mut image = Image::for_file(indices.width(), indices.height(), format)?;
    for (pixel, &level) in image.samples_mut().as_chunks_mut().0.iter_mut().zip(levels) {
        let index = usize::from(level) * last / 255;
        *pixel = [0, 1, 2].map(|channel| (colors[channel * entries + index] >> shift) as u8);
    }
    Ok(image)
}
