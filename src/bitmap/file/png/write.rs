//! Writing a PNG as its rows arrive.

use std::borrow::Cow;
use std::io::{self, Write};

use png::chunk::{ChunkType, IDAT};
use png::{BitDepth, ColorType};

use super::deflate::Deflater;
use super::text;
use crate::Result;
use crate::bitmap::file::metadata::Density;
use crate::bitmap::file::{Compression, EncodeOptions, FileFormat};
use crate::bitmap::{Channels, Depth, Format, Image};

/// Takes whole rows of samples, in the machine's byte order.
pub type RowSink<'a> = &'a mut dyn FnMut(&[u8]) -> Result<()>;

/// All of a PNG but its pixels.
pub struct PngHeader<'a> {
    size: [u32; 2],
    format: Format,
    profile: Option<Cow<'a, [u8]>>,
    chunks: Vec<([u8; 4], Vec<u8>)>,
}

impl<'a> PngHeader<'a> {
    /// The size may be more than an [`Image`] can have.
    pub fn new(size: [u32; 2], format: Format, pixels_per_inch: Option<f64>) -> Self {
        let density = pixels_per_inch.and_then(|pixels| Density::per_inch([pixels; 2]));
        Self {
            size,
            format,
            profile: None,
            chunks: density.map(density_chunk).into_iter().collect(),
        }
    }

    pub fn of(image: &'a Image) -> Self {
        let carried = image.carried(FileFormat::Png);
        let mut chunks = image.metadata.png_color.chunks().to_vec();
        chunks.extend(carried.density.map(density_chunk));
        let exif = carried.exif.to_bytes(carried.density);
        chunks.extend((!exif.is_empty()).then_some((*b"eXIf", exif)));
        let texts =
            carried.texts.into_iter().chain(carried.xmp.map(|xmp| (text::XMP_KEYWORD, xmp)));
        chunks.extend(texts.map(|(keyword, text)| text::chunk(keyword, text)));
        let size = [image.width(), image.height()];
        Self { size, format: image.format(), profile: image.profile_for(FileFormat::Png), chunks }
    }

    /// Writes the file, with the rows that `produce` hands to its sink.
    pub fn write(
        self,
        options: &EncodeOptions,
        produce: &mut dyn FnMut(RowSink<'_>) -> Result<()>,
        out: &mut dyn Write,
    ) -> Result<()> {
        let is_deep = self.format.depth == Depth::U16;
        let mut info = png::Info::with_size(self.size[0], self.size[1]);
        info.bit_depth = if is_deep { BitDepth::Sixteen } else { BitDepth::Eight };
        info.color_type = match self.format.channels {
            Channels::Gray => ColorType::Grayscale,
            Channels::GrayAlpha => ColorType::GrayscaleAlpha,
            Channels::Rgb => ColorType::Rgb,
            Channels::Rgba => ColorType::Rgba,
        };
        info.icc_profile = self.profile;
        let mut encoder = png::Encoder::with_info(out, info).map_err(io_error)?;
        encoder.set_compression(png::Compression::Fast);
        let mut file = encoder.write_header().map_err(io_error)?;
        for (kind, data) in &self.chunks {
            file.write_chunk(ChunkType(*kind), data).map_err(io_error)?;
        }

        let mut feed = |write: &mut dyn FnMut(&[u8]) -> io::Result<()>| {
            produce(&mut |rows| Ok(if is_deep { big_endian(rows, write) } else { write(rows) }?))
        };
        let compression = options.compression.unwrap_or_default();
        if compression == Compression::Fast {
            let mut stream = file.stream_writer_with_size(1 << 16).map_err(io_error)?;
            feed(&mut |rows| stream.write_all(rows))?;
            stream.finish().map_err(io_error)?;
        } else {
            let (level, is_thorough) =
                (compression.deflate_level(), compression == Compression::Best);
            let mut deflater =
                Deflater::new(self.size, self.format.pixel_bytes(), level, is_thorough);
            let mut emit = |part: &[u8]| file.write_chunk(IDAT, part).map_err(io_error);
            feed(&mut |rows| deflater.write(rows, &mut emit))?;
        }
        Ok(file.finish().map_err(io_error)?)
    }
}

fn density_chunk(density: Density) -> ([u8; 4], Vec<u8>) {
    let (unit, per_unit) = match density.resolution() {
        Some(per_inch) => (1, per_inch.map(|pixels| (pixels / 0.0254).round() as u32)),
        None => (0, density.ratio().map(u32::from)),
    };
    (*b"pHYs", [per_unit.map(u32::to_be_bytes).as_flattened(), &[unit]].concat())
}

fn big_endian(samples: &[u8], write: &mut dyn FnMut(&[u8]) -> io::Result<()>) -> io::Result<()> {
    samples.chunks(1 << 16).try_for_each(|block| {
        let swapped = block.as_chunks().0.iter().map(|&it| u16::from_ne_bytes(it).to_be_bytes());
        write(swapped.collect::<Vec<_>>().as_flattened())
    })
}

/// The crate's own conversion would hide the kind of an I/O error, such as a closed pipe.
fn io_error(error: png::EncodingError) -> io::Error {
    match error {
        png::EncodingError::IoError(error) => error,
        error => io::Error::other(error),
    }
}
