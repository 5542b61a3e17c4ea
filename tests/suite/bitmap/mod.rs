//! Bitmaps: resizing, operations, files and the command.

#[cfg(feature = "cli")]
mod color;
#[cfg(feature = "cli")]
mod command;
#[cfg(feature = "cli")]
mod exr;
#[cfg(feature = "image-files")]
mod files;
#[cfg(feature = "cli")]
mod metadata;
#[cfg(feature = "image-files")]
mod odd_files;
mod ops;
mod resize;

use windrule::bitmap::{Bitmap, Channels, Depth, Format, Image, f16};
use windrule::{Buffer, Error};

use crate::support::devices;

const CHANNELS: [Channels; 4] =
    [Channels::Gray, Channels::GrayAlpha, Channels::Rgb, Channels::Rgba];
const DEPTHS: [Depth; 4] = [Depth::U8, Depth::U16, Depth::F16, Depth::F32];

fn formats() -> impl Iterator<Item = Format> {
    DEPTHS.into_iter().flat_map(|depth| CHANNELS.map(|channels| Format::new(channels, depth)))
}

/// The sample that stands for 1.
fn top(depth: Depth) -> f64 {
    match depth {
        Depth::U8 => 255.0,
        Depth::U16 => 65535.0,
        _ => 1.0,
    }
}

/// An image whose sample at each index is nearest to `value` of it, where 1 is white.
fn image_of(width: u32, height: u32, format: Format, value: impl Fn(usize) -> f64) -> Image {
    let channels = format.channels();
    let indices = 0..width as usize * height as usize * channels.count();
    let values = indices.map(|index| value(index) * top(format.depth()));
    macro_rules! image {
        ($sample:expr) => {
            Image::from_samples(width, height, channels, &values.map($sample).collect::<Vec<_>>())
        };
    }
    let image = match format.depth() {
        Depth::U8 => image!(|value| value.round() as u8),
        Depth::U16 => image!(|value| value.round() as u16),
        Depth::F16 => image!(f16::from_f64),
        _ => image!(|value| value as f32),
    };
    image.unwrap().with_alpha(format.alpha())
}

/// From 0 to 1, and exactly each of them a tenth of the time.
fn noise(index: usize) -> f64 {
    let mixed = (index as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let mixed = (mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    (mixed as f64 / u64::MAX as f64 * 1.25 - 0.125).clamp(0.0, 1.0)
}

/// The samples, where 1 is white.
fn values(image: &Image) -> Vec<f64> {
    fn of<T: windrule::bitmap::Sample + Into<f64>>(image: &Image) -> Option<Vec<f64>> {
        let top = top(image.format().depth());
        Some(image.samples::<T>()?.iter().map(|&sample| sample.into() / top).collect())
    }
    [of::<u8>, of::<u16>, of::<f16>, of::<f32>].iter().find_map(|of| of(image)).unwrap()
}

fn to_linear(value: f64) -> f64 {
    if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }
}

fn to_srgb(light: f64) -> f64 {
    if light <= 0.003_130_8 { light * 12.92 } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 }
}

#[test]
fn a_bitmap_takes_its_pixels_from_a_buffer() {
    for device in devices() {
        let samples = Buffer::from_slice(device, &[1_u8, 2, 3, 4, 5, 6]).unwrap();
        let bitmap = Bitmap::from_buffer(2, 1, Channels::Rgb, &samples).unwrap();
        assert_eq!(bitmap.read().unwrap().bytes(), [1, 2, 3, 4, 5, 6]);
        assert_eq!(
            Bitmap::from_buffer(2, 1, Channels::Rgba, &samples).unwrap_err(),
            Error::LengthMismatch { what: "the image", expected: 8, found: 6 }
        );
    }
}

#[test]
fn empty_and_oversized_bitmaps_are_refused() {
    for device in devices() {
        let new = |width, height| {
            Bitmap::new(device, width, height, Format::new(Channels::Gray, Depth::U8)).unwrap_err()
        };
        assert_eq!(new(0, 5), Error::EmptySize { width: 0, height: 5 });
        assert!(matches!(new(u32::MAX, 1), Error::LimitExceeded { limit: 0x10_0000, .. }));
        assert!(matches!(new(1 << 16, 1 << 16), Error::LimitExceeded { limit: 0x4000_0000, .. }));
    }
}
