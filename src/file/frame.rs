//! Drawing a frame into an image file, a band at a time.

use std::io::Write;

use peniko::color::{AlphaColor, LinearSrgb, Srgb};

use crate::bitmap::{BitmapError, Channels, Depth, FileFormat, Format, Image, MAX_PIXELS, f16};
use crate::{Alpha, Band, Error, RenderOptions, Renderer, Result, Scene, TargetFormat};

/// Draws scenes as image files.
///
/// A PNG is written as its bands arrive, so its size is not limited by memory. The other formats
/// hold the whole frame first, and end at [`MAX_PIXELS`].
///
/// ```
/// use windrule::bitmap::FileFormat;
/// use windrule::file::FrameEncoder;
/// use windrule::{Device, RenderOptions, Renderer, Scene};
///
/// let (mut renderer, mut png) = (Renderer::new(&Device::cpu()), Vec::new());
/// let encoder = FrameEncoder::new(FileFormat::Png)?;
/// encoder.encode(&mut renderer, &Scene::new(), [64, 48], &RenderOptions::new(), &mut png)?;
/// assert!(png.starts_with(b"\x89PNG"));
/// # Ok::<(), windrule::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct FrameEncoder {
    file: FileFormat,
    depth: Depth,
}

/// Takes the pixels of each band in turn.
type Sink<'a> = &'a mut dyn FnMut(&[u8]) -> Result<()>;

impl FrameEncoder {
    /// For files of 8 bits a channel, or for EXR of half floats in linear light.
    pub fn new(file: FileFormat) -> Result<Self> {
        if !file.is_writable() {
            return Err(unwritable(file, "this format can only be read"));
        }
        Ok(Self { file, depth: if file == FileFormat::Exr { Depth::F16 } else { Depth::U8 } })
    }

    /// The bits of a channel. PNG and TIFF hold 8 or 16, EXR holds 16, and the others 8.
    pub fn with_bits(self, bits: u8) -> Result<Self> {
        let depth = match (self.file, bits) {
            (FileFormat::Exr, 16) => Some(Depth::F16),
            (_, 16) => Some(Depth::U16),
            (_, 8) => Some(Depth::U8),
            _ => None,
        };
        let stored = |depth| self.file.stored_format(Format::new(Channels::Rgba, depth)).depth();
        match depth.filter(|&depth| stored(depth) == depth) {
            Some(depth) => Ok(Self { depth, ..self }),
            None => Err(unwritable(self.file, format!("it cannot have {bits} bits a channel"))),
        }
    }

    /// Draws a frame of `size` and writes its file to `out`. The file's format decides the kind of
    /// alpha, whatever `options` say.
    pub fn encode(
        self,
        renderer: &mut Renderer,
        scene: &Scene,
        size: [u32; 2],
        options: &RenderOptions,
        out: &mut dyn Write,
    ) -> Result<()> {
        self.encode_with_progress(renderer, scene, size, options, out, &mut |_| {})
    }

    /// As [`encode`](Self::encode), and tells `progress` how many rows are done after each band.
    pub fn encode_with_progress(
        self,
        renderer: &mut Renderer,
        scene: &Scene,
        size: [u32; 2],
        options: &RenderOptions,
        out: &mut dyn Write,
        progress: &mut dyn FnMut(u32),
    ) -> Result<()> {
        let [width, height] = size;
        if width == 0 || height == 0 {
            return Err(Error::EmptySize { width, height });
        }
        self.file.check_size(width, height)?;
        let options = options.with_alpha(Alpha::Straight);
        let format =
            if self.depth == Depth::U8 { TargetFormat::Rgba8 } else { TargetFormat::Rgba32Float };
        let mut draw = |sink: Sink<'_>| {
            renderer.render_bands(scene, size, format, &options, |band: Band<'_>| {
                sink(band.pixels).map(|()| progress(band.top + band.rows))
            })
        };
        if self.file == FileFormat::Png {
            return self.stream_png(size, &mut draw, out);
        }
        Ok(out.write_all(&self.gather(size, &mut draw)?.encode(self.file)?)?)
    }

    fn stream_png(
        self,
        [width, height]: [u32; 2],
        draw: &mut dyn FnMut(Sink<'_>) -> Result<()>,
        out: &mut dyn Write,
    ) -> Result<()> {
        let is_deep = self.depth == Depth::U16;
        let mut encoder = png::Encoder::new(out, width, height);
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_depth(if is_deep { png::BitDepth::Sixteen } else { png::BitDepth::Eight });
        encoder.set_compression(png::Compression::Fast);
        let mut file = encoder.write_header().map_err(png_error)?;
        let mut rows = file.stream_writer_with_size(1 << 16).map_err(png_error)?;
        draw(&mut |band| {
            if !is_deep {
                return Ok(rows.write_all(band)?);
            }
            let samples = pixels(band).flatten().flat_map(|value| to_16_bits(value).to_be_bytes());
            Ok(rows.write_all(&samples.collect::<Vec<_>>())?)
        })?;
        rows.finish().map_err(png_error)?;
        file.finish().map_err(png_error)
    }

    fn gather(
        self,
        [width, height]: [u32; 2],
        draw: &mut dyn FnMut(Sink<'_>) -> Result<()>,
    ) -> Result<Image> {
        if u64::from(width) * u64::from(height) > MAX_PIXELS {
            let reason = format!(
                "{width}x{height} is over the limit of {MAX_PIXELS} pixels; only PNG goes beyond it"
            );
            return Err(unwritable(self.file, reason));
        }
        let mut image = Image::blank(width, height, Format::new(Channels::Rgba, self.depth))?;
        let mut rest = image.bytes_mut();
        draw(&mut |band| {
            let len = if self.depth == Depth::U8 { band.len() } else { band.len() / 2 };
            let rows = rest.split_off_mut(..len).expect("the bands add up to the frame");
            if self.depth == Depth::U8 {
                rows.copy_from_slice(band);
                return Ok(());
            }
            for (stored, pixel) in rows.as_chunks_mut::<8>().0.iter_mut().zip(pixels(band)) {
                *stored = match self.depth {
                    Depth::U16 => bytemuck::cast(pixel.map(to_16_bits)),
                    _ => bytemuck::cast(to_linear_light(pixel)),
                };
            }
            Ok(())
        })?;
        Ok(image)
    }
}

fn unwritable(file: FileFormat, reason: impl ToString) -> Error {
    BitmapError::Unwritable { format: file.name(), reason: reason.to_string() }.into()
}

fn png_error(error: png::EncodingError) -> Error {
    match error {
        png::EncodingError::IoError(error) => error.into(),
        error => unwritable(FileFormat::Png, error),
    }
}

fn pixels(floats: &[u8]) -> impl Iterator<Item = [f32; 4]> {
    floats.as_chunks::<16>().0.iter().map(|&bytes| bytemuck::cast(bytes))
}

fn to_16_bits(value: f32) -> u16 {
    (value * 65535.0 + 0.5) as u16
}

fn to_linear_light(pixel: [f32; 4]) -> [f16; 4] {
    AlphaColor::<Srgb>::new(pixel).convert::<LinearSrgb>().components.map(f16::from_f32)
}
