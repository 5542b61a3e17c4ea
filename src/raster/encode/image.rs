//! Image brushes. The host shrinks an image to near the size it shows at, so the device holds
//! few texels and averages few for each pixel.

use std::collections::HashMap;

use kurbo::{Affine, Vec2};
use peniko::{Color, ImageAlphaType, ImageBrush, ImageData, ImageFormat, ImageQuality};

use super::paint::{extend_mode, solid};
use super::texels::ImageTexels;
use super::{Encoding, Failure, checked_opacity};
use crate::bitmap::{Bitmap, Channels, Image, ResizeOptions};
use crate::raster::records::{self, Brush, brush};
use crate::{Alpha, Device, Error, Result, SceneFault};

/// The most that a view which shares the encoding can enlarge it.
const MAX_ZOOM: f64 = 1.6;

/// Shrunk images that the last encoding used, so that a scene can be rebuilt cheaply.
#[derive(Default)]
pub struct ImageCache(HashMap<Key, Entry>);

#[derive(PartialEq, Eq, Hash)]
struct Key {
    blob: u64,
    layout: (u32, u32, u8, u8),
    size: [u32; 2],
}

struct Entry {
    texels: ImageTexels,
    /// Where it lies, if this encoding uses it.
    first: Option<u32>,
}

impl ImageCache {
    pub fn begin_encoding(&mut self) {
        self.0.retain(|_, entry| entry.first.take().is_some());
    }
}

impl Encoding {
    /// `transform` leads from the image's texels to our space.
    pub(super) fn add_image(
        &mut self,
        source: &ImageBrush,
        opacity: f32,
        transform: Affine,
    ) -> Result<records::Draw, Failure> {
        let (image, sampler) = (&source.image, source.sampler);
        let opacity = opacity * checked_opacity(sampler.alpha)?;
        let to_image = transform.inverse();
        if image.width == 0 || image.height == 0 || !to_image.is_finite() {
            return Ok(solid(Color::TRANSPARENT, 0.0)?);
        }
        let [a, b, c, d, ..] = to_image.as_coeffs();
        let shrunk = |side: u32, texels_per_unit: Vec2| {
            let factor = (texels_per_unit.length() / MAX_ZOOM).log2().floor().max(0.0).exp2();
            (f64::from(side) / factor).ceil().max(1.0) as u32
        };
        let size = [shrunk(image.width, Vec2::new(a, c)), shrunk(image.height, Vec2::new(b, d))];

        let layout = (image.width, image.height, image.format as u8, image.alpha_type as u8);
        let entry = match self.image_cache.0.entry(Key { blob: image.data.id(), layout, size }) {
            std::collections::hash_map::Entry::Occupied(known) => known.into_mut(),
            std::collections::hash_map::Entry::Vacant(new) => {
                new.insert(Entry { texels: texels_of(image, size)?, first: None })
            }
        };
        let first = *entry.first.get_or_insert_with(|| self.texels.add_image(entry.texels.clone()));
        let [x_scale, y_scale] = [(size[0], image.width), (size[1], image.height)]
            .map(|(new, old)| f64::from(new) / f64::from(old));
        let record = Brush {
            kind: brush::IMAGE,
            shape: [size[0] as f32, size[1] as f32, 0.0, 0.0],
            extend: extend_mode(sampler.x_extend) | extend_mode(sampler.y_extend) << 2,
            first,
            mode: match sampler.quality {
                ImageQuality::Low => brush::NEAREST,
                ImageQuality::Medium => brush::SMOOTH,
                ImageQuality::High => brush::CUBIC_SAMPLING,
            },
            ..Brush::default()
        };
        Ok(self.add_brush(record, to_image.then_scale_non_uniform(x_scale, y_scale), opacity))
    }
}

fn texels_of(image: &ImageData, [width, height]: [u32; 2]) -> Result<ImageTexels, Failure> {
    let (bytes, expected) = (image.data.data(), 4 * image.width as usize * image.height as usize);
    if bytes.len() != expected {
        return Err(Error::LengthMismatch {
            what: "an image's data",
            expected,
            found: bytes.len(),
        }
        .into());
    }
    let is_bgra = match image.format {
        ImageFormat::Rgba8 => false,
        ImageFormat::Bgra8 => true,
        _ => return Err(SceneFault::Unsupported("this format of image").into()),
    };
    let premultiplied = |&[first, green, third, alpha]: &[u8; 4]| {
        let weight = if image.alpha_type == ImageAlphaType::Alpha { alpha } else { u8::MAX };
        let [red, green, blue] =
            if is_bgra { [third, green, first] } else { [first, green, third] }
                .map(|level| ((u32::from(level) * u32::from(weight) + 127) / 255) as u8);
        u32::from_ne_bytes([red, green, blue, alpha])
    };
    let texels: ImageTexels = bytes.as_chunks().0.iter().map(premultiplied).collect();
    if [width, height] == [image.width, image.height] {
        return Ok(texels);
    }
    let whole = Image::from_samples::<u8>(
        image.width,
        image.height,
        Channels::Rgba,
        bytemuck::cast_slice(&texels),
    )?;
    let whole = Bitmap::from_image(&Device::cpu(), &whole.with_alpha(Alpha::Premultiplied))?;
    let shrunk = whole.resized(width, height, &ResizeOptions::new())?.read()?;
    Ok(shrunk.bytes().as_chunks().0.iter().map(|&texel| u32::from_ne_bytes(texel)).collect())
}
