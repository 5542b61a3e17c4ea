//! Drawing a frame into an image file, a band at a time.

use std::borrow::Cow;
use std::io::Write;

use peniko::color::{AlphaColor, LinearSrgb, Srgb};

use crate::bitmap::{
    BitmapError, Channels, Depth, EncodeOptions, FileFormat, Format, Image, MAX_PIXELS, PngHeader,
    RowSink, f16,
};
use crate::{Alpha, Band, Error, RenderOptions, Renderer, Result, Scene, TargetFormat, loops};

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
    options: EncodeOptions,
    pixels_per_inch: Option<f64>,
}

impl FrameEncoder {
    /// For files of 8 bits a channel, or for EXR of half floats in linear light.
    pub fn new(file: FileFormat) -> Result<Self> {
        if !file.is_writable() {
            return Err(unwritable(file, "this format can only be read"));
        }
        let depth = if file == FileFormat::Exr { Depth::F16 } else { Depth::U8 };
        Ok(Self { file, depth, options: EncodeOptions::new(), pixels_per_inch: None })
    }

    /// The quality of a JPEG, and the compression of a PNG or a TIFF.
    #[must_use]
    pub fn with_options(self, options: &EncodeOptions) -> Self {
        Self { options: *options, ..self }
    }

    /// States a resolution in the file, from 1 to 65,535 pixels to an inch. The pixels do not change.
    #[must_use]
    pub fn with_resolution(self, pixels_per_inch: f64) -> Self {
        Self { pixels_per_inch: Some(pixels_per_inch), ..self }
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
        let mut draw = |sink: RowSink<'_>| {
            renderer.render_bands(scene, size, format, &options, |band: Band<'_>| {
                sink(&self.samples(band.pixels)).map(|()| progress(band.top + band.rows))
            })
        };
        if self.file == FileFormat::Png {
            let format = Format::new(Channels::Rgba, self.depth);
            let header = PngHeader::new(size, format, self.pixels_per_inch);
            return header.write(&self.options, &mut draw, out);
        }
        let mut image = self.gather(size, &mut draw)?;
        if let Some(per_inch) = self.pixels_per_inch {
            image = image.with_resolution([per_inch; 2]);
        }
        Ok(out.write_all(&image.encode_with(self.file, &self.options)?)?)
    }

    /// A band's pixels at the file's depth.
    fn samples(self, band: &[u8]) -> Cow<'_, [u8]> {
        let narrow: fn([f32; 4]) -> [u8; 8] = match self.depth {
            Depth::U8 => return Cow::Borrowed(band),
            Depth::U16 => |pixel| bytemuck::cast(pixel.map(to_16_bits)),
            _ => |pixel| bytemuck::cast(to_linear_light(pixel)),
        };
        let floats = band.as_chunks::<16>().0;
        let pixels = loops::tabulate(floats.len(), |at| narrow(bytemuck::cast(floats[at])));
        Cow::Owned(pixels.into_flattened())
    }

    fn gather(
        self,
        [width, height]: [u32; 2],
        draw: &mut dyn FnMut(RowSink<'_>) -> Result<()>,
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
            let rows = rest.split_off_mut(..band.len()).expect("the bands add up to the frame");
            rows.copy_from_slice(band);
            Ok(())
        })?;
        Ok(image)
    }
}

fn unwritable(file: FileFormat, reason: impl ToString) -> Error {
    BitmapError::Unwritable { format: file.name(), reason: reason.to_string() }.into()
}

fn to_16_bits(value: f32) -> u16 {
    (value * 65535.0 + 0.5) as u16
}

fn to_linear_light(pixel: [f32; 4]) -> [f16; 4] {
    AlphaColor::<Srgb>::new(pixel).convert::<LinearSrgb>().components.map(f16::from_f32)
}
