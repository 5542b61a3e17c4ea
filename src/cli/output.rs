//! Writing a frame to an image file as its bands arrive.

use std::io::Write;

use anyhow::bail;
use windrule::bitmap::{Channels, Depth, FileFormat, Format, Image, MAX_PIXELS, f16};
use windrule::peniko::color::{AlphaColor, LinearSrgb, Srgb};
use windrule::{Band, TargetFormat};

/// The samples that a file gets.
#[derive(Clone, Copy)]
pub struct Output {
    file: FileFormat,
    depth: Depth,
}

/// Draws a frame, with straight alpha, and hands over each band.
pub trait Bands:
    FnOnce(&mut dyn FnMut(Band<'_>) -> anyhow::Result<()>) -> anyhow::Result<()>
{
}

impl<F: FnOnce(&mut dyn FnMut(Band<'_>) -> anyhow::Result<()>) -> anyhow::Result<()>> Bands for F {}

impl Output {
    /// `None` if such files cannot hold `bits` a channel.
    pub fn new(file: FileFormat, bits: Option<u8>) -> Option<Self> {
        let depth = match (file, bits) {
            (FileFormat::Exr, None | Some(16)) => Depth::F16,
            (_, Some(16)) => Depth::U16,
            _ => Depth::U8,
        };
        (file.stored_format(Format::new(Channels::Rgba, depth)).depth() == depth)
            .then_some(Self { file, depth })
    }

    pub fn target_format(self) -> TargetFormat {
        if self.depth == Depth::U8 { TargetFormat::Rgba8 } else { TargetFormat::Rgba32Float }
    }

    pub fn write(
        self,
        out: &mut dyn Write,
        size: [u32; 2],
        bands: impl Bands,
    ) -> anyhow::Result<()> {
        let image = match self.depth {
            _ if self.file == FileFormat::Png => return self.stream_png(out, size, bands),
            Depth::U8 => gather(size, bands, <[u8]>::to_vec),
            Depth::U16 => {
                gather(size, bands, |band| pixels(band).flatten().map(to_16_bits).collect())
            }
            _ => gather(size, bands, |band| pixels(band).flat_map(to_linear_light).collect()),
        };
        Ok(out.write_all(&image?.encode(self.file)?)?)
    }

    /// Only one band is ever in memory, however large the picture.
    fn stream_png(
        self,
        out: &mut dyn Write,
        [width, height]: [u32; 2],
        bands: impl Bands,
    ) -> anyhow::Result<()> {
        let mut encoder = png::Encoder::new(out, width, height);
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_depth(if self.depth == Depth::U8 {
            png::BitDepth::Eight
        } else {
            png::BitDepth::Sixteen
        });
        encoder.set_compression(png::Compression::Fast);
        let mut file = encoder.write_header()?;
        let mut rows = file.stream_writer_with_size(1 << 16)?;
        bands(&mut |band| {
            if self.depth == Depth::U8 {
                return Ok(rows.write_all(band.pixels)?);
            }
            let samples =
                pixels(band.pixels).flatten().flat_map(|value| to_16_bits(value).to_be_bytes());
            Ok(rows.write_all(&samples.collect::<Vec<_>>())?)
        })?;
        rows.finish()?;
        Ok(file.finish()?)
    }
}

fn gather<T: windrule::bitmap::Sample>(
    [width, height]: [u32; 2],
    bands: impl Bands,
    convert: impl Fn(&[u8]) -> Vec<T>,
) -> anyhow::Result<Image> {
    if u64::from(width) * u64::from(height) > MAX_PIXELS {
        bail!("{width}x{height} is over the limit of {MAX_PIXELS} pixels; only PNG goes beyond it");
    }
    let mut samples = Vec::new();
    bands(&mut |band| {
        samples.append(&mut convert(band.pixels));
        Ok(())
    })?;
    Ok(Image::from_samples(width, height, Channels::Rgba, &samples)?)
}

fn pixels(floats: &[u8]) -> impl Iterator<Item = [f32; 4]> {
    floats.as_chunks::<16>().0.iter().map(|&bytes| bytemuck::cast(bytes))
}

fn to_16_bits(value: f32) -> u16 {
    (value * 65535.0 + 0.5) as u16
}

/// EXR files hold linear light.
fn to_linear_light(pixel: [f32; 4]) -> [f16; 4] {
    AlphaColor::<Srgb>::new(pixel).convert::<LinearSrgb>().components.map(f16::from_f32)
}
