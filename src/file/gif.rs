//! Animated GIF files.

use std::collections::HashMap;
use std::fmt;
use std::io::Write;

use foldhash::fast::FixedState;

use crate::bitmap::BitmapError;
use crate::{Error, Result};

/// Browsers stretch a delay of under two hundredths of a second to a tenth.
const FRAME_RATES: std::ops::RangeInclusive<f64> = 0.01..=50.0;

/// Writes a GIF that loops, frame by frame.
///
/// Each frame has its own palette of 256 colours and no dither. Flat areas keep their exact colours,
/// so the background of a chart does not flicker.
pub struct GifEncoder<W: Write> {
    encoder: gif::Encoder<W>,
    size: [u16; 2],
    frame_rate: f64,
    frames: u32,
}

impl<W: Write> GifEncoder<W> {
    /// For frames of `size` pixels, with up to 50 of them a second.
    pub fn new(out: W, size @ [width, height]: [u32; 2], frame_rate: f64) -> Result<Self> {
        if width == 0 || height == 0 {
            return Err(Error::EmptySize { width, height });
        }
        Error::check_limit("pixels along one side of a GIF", width.max(height).into(), 65_535)?;
        if !FRAME_RATES.contains(&frame_rate) {
            return Err(unwritable(format_args!(
                "it can have from 0.01 to 50 frames a second, not {frame_rate}"
            )));
        }
        let size = size.map(|side| side as u16);
        let mut encoder = gif::Encoder::new(out, size[0], size[1], &[]).map_err(failure)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(failure)?;
        Ok(Self { encoder, size, frame_rate, frames: 0 })
    }

    /// Adds a frame of red, green, blue and alpha, row after row. Alpha is ignored.
    pub fn push(&mut self, rgba: &[u8]) -> Result<()> {
        let [width, height] = self.size;
        let (expected, found) = (4 * usize::from(width) * usize::from(height), rgba.len());
        if found != expected {
            return Err(Error::LengthMismatch { what: "the frame", expected, found });
        }
        // Delays are whole hundredths, so each frame's end is rounded and the errors do not add up.
        let [start, end] =
            [0, 1].map(|later| (100.0 * f64::from(self.frames + later) / self.frame_rate).round());
        let (palette, indices) = quantize(rgba.as_chunks().0);
        let frame = gif::Frame {
            width,
            height,
            delay: (end - start) as u16,
            palette: Some(palette.into_flattened()),
            buffer: indices.into(),
            ..Default::default()
        };
        self.frames += 1;
        self.encoder.write_frame(&frame).map_err(failure)
    }

    /// Ends the file, which must have a frame, and gives the writer back.
    pub fn finish(self) -> Result<W> {
        if self.frames == 0 {
            return Err(unwritable("it has no frames"));
        }
        self.encoder.into_inner().map_err(failure)
    }
}

/// One of a frame's distinct colours, and the nearest in the palette so far.
struct Shade {
    color: [u8; 3],
    pixels: u64,
    index: u8,
    squared_distance: u32,
}

/// A palette, and each pixel's place in it. The colour whose pixels have the greatest squared error
/// joins the palette, until that is full or exact.
fn quantize(pixels: &[[u8; 4]]) -> (Vec<[u8; 3]>, Vec<u8>) {
    let (mut shades, mut numbers) = (Vec::new(), HashMap::with_hasher(FixedState::default()));
    let number_run = |run: &[[u8; 4]]| {
        let [color @ .., _] = run[0];
        let number = *numbers.entry(color).or_insert_with(|| {
            shades.push(Shade { color, pixels: 0, index: 0, squared_distance: 1 << 18 });
            shades.len() - 1
        });
        shades[number].pixels += run.len() as u64;
        (number, run.len())
    };
    let runs: Vec<_> = pixels.chunk_by(|a, b| a == b).map(number_run).collect();

    let mut palette = Vec::new();
    for index in 0..=u8::MAX {
        let worst = shades.iter().max_by_key(|it| it.pixels * u64::from(it.squared_distance));
        let Some(&Shade { color, squared_distance: 1.., .. }) = worst else { break };
        palette.push(color);
        for shade in &mut shades {
            let squared =
                |channel: usize| u32::from(shade.color[channel].abs_diff(color[channel])).pow(2);
            let squared_distance = squared(0) + squared(1) + squared(2);
            if squared_distance < shade.squared_distance {
                (shade.index, shade.squared_distance) = (index, squared_distance);
            }
        }
    }
    let indices =
        runs.iter().flat_map(|&(number, len)| std::iter::repeat_n(shades[number].index, len));
    (palette, indices.collect())
}

fn failure(error: gif::EncodingError) -> Error {
    match error {
        gif::EncodingError::Io(error) => error.into(),
        error => unwritable(error),
    }
}

fn unwritable(reason: impl fmt::Display) -> Error {
    BitmapError::Unwritable { format: "GIF", reason: reason.to_string() }.into()
}

impl<W: Write> fmt::Debug for GifEncoder<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("GifEncoder");
        fields.field("size", &self.size).field("frames", &self.frames).finish_non_exhaustive()
    }
}

#[test]
fn flat_colors_and_the_length_in_time_are_exact() {
    // A quarter of the pixels are a ramp of 1024 colours.
    let pixel =
        |at: u32| if at < 1024 { [(at / 4) as u8, at as u8 % 4 * 60, 9, 255] } else { [254; 4] };
    let pixels: Vec<_> = (0..4096).map(pixel).collect();
    let mut encoder = GifEncoder::new(Vec::new(), [64, 64], 30.0).unwrap();
    (0..3).for_each(|_| encoder.push(pixels.as_flattened()).unwrap());
    let (file, mut options) = (encoder.finish().unwrap(), gif::DecodeOptions::new());
    options.set_color_output(gif::ColorOutput::RGBA);
    let frames = options.read_info(&file[..]).unwrap().into_iter();
    let frames: Vec<_> = frames.map(Result::unwrap).collect();
    assert_eq!(Vec::from_iter(frames.iter().map(|frame| frame.delay)), [3, 4, 3]);
    for (found, given) in frames[2].buffer.chunks(4).zip(&pixels) {
        let most = if given[2] == 9 { 4 } else { 0 };
        assert!((0..3).all(|channel| found[channel].abs_diff(given[channel]) <= most), "{found:?}");
    }
}
