//! The pixels that frames are drawn into.

use std::fmt;

use crate::device::host_zeros;
use crate::device::seam::Image;
use crate::{Device, Error, Result};

/// The longest side of a [`Target`], in pixels. A device's own limit may be lower.
pub const MAX_FRAME_SIDE: u32 = 16_384;

/// An image of 8-bit sRGB red, green, blue and alpha on a device. It starts out transparent.
pub struct Target {
    device: Device,
    width: u32,
    height: u32,
    pixels: Pixels,
}

pub(super) enum Pixels {
    Host(Vec<u8>),
    Gpu(Image),
}

impl Target {
    /// Allocates `width` by `height` pixels on `device`.
    pub fn new(device: &Device, width: u32, height: u32) -> Result<Self> {
        if width == 0 || height == 0 {
            return Err(Error::EmptySize { width, height });
        }
        let limit =
            device.gpu().map_or(MAX_FRAME_SIDE, |gpu| gpu.limits().image_side.min(MAX_FRAME_SIDE));
        Error::check_limit(
            "pixels along one side of a frame",
            width.max(height).into(),
            limit.into(),
        )?;
        let pixels = match device.gpu() {
            Some(gpu) => Pixels::Gpu(gpu.create_image(width, height)?),
            None => Pixels::Host(zeroed_pixels(width, height)?),
        };
        Ok(Self { device: device.clone(), width, height, pixels })
    }

    /// The width in pixels.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The height in pixels.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// The device that holds it.
    pub fn device(&self) -> &Device {
        &self.device
    }

    /// Waits for earlier frames and copies the pixels to the host: four bytes each, top row first.
    pub fn read(&self) -> Result<Vec<u8>> {
        let mut bytes = zeroed_pixels(self.width, self.height)?;
        match (&self.pixels, self.device.gpu()) {
            (Pixels::Gpu(image), Some(gpu)) => gpu.read_image(image, &mut bytes)?,
            (Pixels::Host(pixels), _) => bytes.copy_from_slice(pixels),
            (Pixels::Gpu(_), None) => unreachable!("only a GPU makes images"),
        }
        Ok(bytes)
    }

    /// The `Rgba8Unorm` texture, which can be sampled and copied from. `None` on other back ends.
    pub fn as_wgpu(&self) -> Option<&wgpu::Texture> {
        match &self.pixels {
            Pixels::Gpu(image) => image.0.get().map(wgpu::TextureView::texture),
            Pixels::Host(_) => None,
        }
    }

    pub(super) fn pixels_mut(&mut self) -> &mut Pixels {
        &mut self.pixels
    }
}

impl fmt::Debug for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Target({}x{} on {})", self.width, self.height, self.device.info().backend)
    }
}

fn zeroed_pixels(width: u32, height: u32) -> Result<Vec<u8>> {
    host_zeros("a frame", 4 * width as usize * height as usize)
}
