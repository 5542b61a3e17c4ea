//! Image brushes. An image is shrunk to near the size it shows at, so the device holds few texels
//! and averages few for each pixel.

use std::sync::atomic::{AtomicBool, Ordering};

use kurbo::{Affine, Vec2};
use peniko::{ImageAlphaType, ImageBrush, ImageData, ImageFormat, ImageQuality, ImageSampler};

use super::anchor::UNBOUNDED;
use super::paint::extend_mode;
use super::{Encoder, Failure, Picture, checked_opacity, pack_bounds};
use crate::bitmap::{Bitmap, Channels, Image, ResizeOptions};
use crate::device::host_zeros;
use crate::raster::HashMap;
use crate::raster::records::{self, Brush, brush, style};
use crate::scene::DeviceImage;
use crate::{Alpha, Device, Error, Result, SceneFault, parallel};

/// The most that a view which shares the frame's space can enlarge it.
const MAX_ZOOM: f64 = 1.6;
const TEXELS_PER_JOB: usize = 1 << 15;

/// Tells one image at one size from all others.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ImageKey {
    blob: u64,
    layout: (u32, u32, u8, u8),
    size: [u32; 2],
}

impl ImageKey {
    pub fn new(image: &ImageData, size: [u32; 2]) -> Self {
        let layout = (image.width, image.height, image.format as u8, image.alpha_type as u8);
        Self { blob: image.data.id(), layout, size }
    }
}

/// Which of a block's pictures each source is.
#[derive(Default)]
pub struct PictureSlots {
    images: HashMap<ImageKey, u32>,
    devices: HashMap<(usize, [u32; 2]), u32>,
    /// The tiles of patterns, by their scene, their size in texels and that in their own units.
    pub tiles: HashMap<(usize, [u32; 2], [u64; 2]), super::pattern::TileUse>,
}

/// An image under a transform.
struct Placed {
    /// What it is shrunk to.
    size: [u32; 2],
    /// From the block's space to those texels.
    to_texels: Affine,
}

impl Placed {
    /// `transform` leads from the image's own texels to the block's space.
    fn new(full: [u32; 2], transform: Affine) -> Option<Self> {
        let to_image =
            Some(transform.inverse()).filter(|it| it.is_finite() && !full.contains(&0))?;
        let [a, b, c, d, ..] = to_image.as_coeffs();
        let shrunk = |side: u32, texels_per_unit: Vec2| {
            let halvings = ((texels_per_unit.length() / MAX_ZOOM) as u32).max(1).ilog2();
            side.div_ceil(1 << halvings)
        };
        let size = [shrunk(full[0], Vec2::new(a, c)), shrunk(full[1], Vec2::new(b, d))];
        let scale = |axis: usize| f64::from(size[axis]) / f64::from(full[axis]);
        Some(Self { size, to_texels: to_image.then_scale_non_uniform(scale(0), scale(1)) })
    }
}

impl Encoder<'_> {
    pub(super) fn image(
        &mut self,
        ImageBrush { image, sampler }: &ImageBrush,
        opacity: f32,
        transform: Affine,
    ) -> Result<records::Draw, Failure> {
        let opacity = opacity * checked_opacity(sampler.alpha)?;
        let Some(placed) = Placed::new([image.width, image.height], transform) else {
            return Ok(records::Draw::default());
        };
        let key = ImageKey::new(image, placed.size);
        let slot = match self.slots.images.get(&key) {
            Some(&slot) => slot,
            None => {
                check(image)?;
                let slot = self.add_picture(Picture::Image(image.clone(), placed.size));
                *self.slots.images.entry(key).or_insert(slot)
            }
        };
        let brush = picture_brush(brush::IMAGE, slot, placed.size, *sampler);
        Ok(self.out.add_brush(brush, placed.to_texels, opacity))
    }

    pub(super) fn device_image(
        &mut self,
        image: &DeviceImage,
        sampler: ImageSampler,
        opacity: f32,
        transform: Affine,
    ) -> Result<records::Draw, SceneFault> {
        let opacity = opacity * checked_opacity(sampler.alpha)?;
        let Some(placed) = Placed::new(image.size(), transform) else {
            return Ok(records::Draw::default());
        };
        let key = (image.key(), placed.size);
        let slot = self.slots.devices.get(&key).copied().unwrap_or_else(|| {
            let slot = self.add_picture(Picture::Device(image.clone(), placed.size));
            *self.slots.devices.entry(key).or_insert(slot)
        });
        let brush = picture_brush(brush::SURFACE, slot, placed.size, sampler);
        Ok(self.out.add_brush(brush, placed.to_texels, opacity))
    }

    /// Covers everything with `image`, at a texel to the unit.
    pub fn underlay(&mut self, image: &DeviceImage) {
        let slot = self.add_picture(Picture::Device(image.clone(), image.size()));
        let brush = picture_brush(brush::SURFACE, slot, image.size(), ImageSampler::default());
        let record = self.out.add_brush(brush, Affine::IDENTITY, 1.0);
        let (bounds, style) = (pack_bounds(UNBOUNDED), record.style | style::INVERTED);
        self.push_draw(records::Draw { bounds, style, ..record }, 1);
    }

    pub(super) fn add_picture(&mut self, picture: Picture) -> u32 {
        self.out.pictures.push(picture);
        self.out.pictures.len() as u32 - 1
    }
}

pub fn picture_brush(kind: u32, slot: u32, size: [u32; 2], sampler: ImageSampler) -> Brush {
    Brush {
        kind,
        shape: [size[0] as f32, size[1] as f32, 0.0, 0.0],
        extend: extend_mode(sampler.x_extend) | extend_mode(sampler.y_extend) << 2,
        first: slot,
        mode: match sampler.quality {
            ImageQuality::Low => brush::NEAREST,
            ImageQuality::Medium => brush::SMOOTH,
            ImageQuality::High => brush::CUBIC_SAMPLING,
        },
        ..Brush::default()
    }
}

fn check(image: &ImageData) -> Result<(), Failure> {
    let (expected, found) = (4 * image.width as usize * image.height as usize, image.data.len());
    match image.format {
        _ if found != expected => {
            Err(Error::LengthMismatch { what: "an image's data", expected, found }.into())
        }
        ImageFormat::Rgba8 | ImageFormat::Bgra8 => Ok(()),
        _ => Err(SceneFault::Unsupported("this format of image").into()),
    }
}

/// An image of a [`Picture`], at its size there.
pub struct ImageTexels {
    /// Premultiplied RGBA8.
    pub words: Vec<u32>,
    pub is_opaque: bool,
}

impl ImageTexels {
    pub fn new(image: &ImageData, [width, height]: [u32; 2]) -> Result<Self> {
        let pixels = image.data.data().as_chunks().0;
        let (is_bgra, is_straight) =
            (image.format == ImageFormat::Bgra8, image.alpha_type == ImageAlphaType::Alpha);
        let premultiplied = |&[first, green, third, alpha]: &[u8; 4]| {
            let weight = if is_straight { alpha } else { u8::MAX };
            let [red, green, blue] =
                if is_bgra { [third, green, first] } else { [first, green, third] }
                    .map(|level| ((u16::from(level) * u16::from(weight) + 127) / 255) as u8);
            u32::from_ne_bytes([red, green, blue, alpha])
        };
        let mut texels: Vec<u32> = host_zeros("an image", pixels.len())?;
        let is_opaque = AtomicBool::new(true);
        parallel::for_each(
            texels.chunks_mut(TEXELS_PER_JOB).zip(pixels.chunks(TEXELS_PER_JOB)),
            |(to, from)| {
                to.iter_mut().zip(from).for_each(|(texel, pixel)| *texel = premultiplied(pixel));
                let common_bits = to.iter().fold(u32::MAX, |bits, texel| bits & texel);
                is_opaque.fetch_and(common_bits.to_ne_bytes()[3] == u8::MAX, Ordering::Relaxed);
            },
        );
        let is_opaque = is_opaque.into_inner();
        if [width, height] == [image.width, image.height] {
            return Ok(Self { words: texels, is_opaque });
        }
        let whole = Image::from_samples::<u8>(
            image.width,
            image.height,
            Channels::Rgba,
            bytemuck::cast_slice(&texels),
        )?;
        let whole = Bitmap::from_image(&Device::cpu(), &whole.with_alpha(Alpha::Premultiplied))?;
        let shrunk = whole.resized(width, height, &ResizeOptions::new())?.read()?;
        Ok(Self { words: bytemuck::pod_collect_to_vec(shrunk.bytes()), is_opaque })
    }
}
