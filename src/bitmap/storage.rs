//! Pixels on a device.

use std::fmt;

use bytemuck::cast_slice_mut;

use super::format::Layout;
use super::{Channels, Format, Image, Sample};
use crate::device::gpu::block_on;
use crate::{Alpha, Buffer, Device, Error, Result};

/// Pixels on a [`Device`]. It may be larger than a shader can bind at once.
pub struct Bitmap {
    pub(super) layout: Layout,
    words: Buffer<u32>,
}

impl Bitmap {
    /// Allocates `width` by `height` pixels whose samples are all zero.
    pub fn new(device: &Device, width: u32, height: u32, format: Format) -> Result<Self> {
        let layout = Layout::new(width, height, format)?;
        Ok(Self { layout, words: Buffer::zeroed(device, layout.words())? })
    }

    /// A bitmap for something that writes all of its pixels.
    pub(super) fn uninit(device: &Device, width: u32, height: u32, format: Format) -> Result<Self> {
        let layout = Layout::new(width, height, format)?;
        Ok(Self { layout, words: Buffer::uninit(device, layout.words())? })
    }

    /// Copies an image's pixels to `device`.
    pub fn from_image(device: &Device, image: &Image) -> Result<Self> {
        Ok(Self { layout: image.layout, words: Buffer::from_slice(device, &image.words)? })
    }

    /// Copies `samples` within their device: interleaved, top row first, with straight alpha.
    pub fn from_buffer<T: Sample>(
        width: u32,
        height: u32,
        channels: Channels,
        samples: &Buffer<T>,
    ) -> Result<Self> {
        let format = Format::new(channels, T::DEPTH);
        Layout::new(width, height, format)?.check_samples(samples.len())?;
        let bitmap = Self::uninit(samples.device(), width, height, format)?;
        match samples.on_gpu().zip(bitmap.words.on_gpu()) {
            Some(((gpu, from), (_, to))) => {
                let mut recorder = gpu.record();
                recorder.copy(from.slice(..bitmap.layout.bytes() as u64), to.slice(..));
                recorder.flush()?;
            }
            None => cast_slice_mut(&mut bitmap.words.on_host().write())[..samples.len()]
                .copy_from_slice(&samples.on_host().read()),
        }
        Ok(bitmap)
    }

    /// Says how the colours relate to alpha, without changing them.
    #[must_use]
    pub fn with_alpha(mut self, alpha: Alpha) -> Self {
        self.layout.format = self.layout.format.with_alpha(alpha);
        self
    }

    /// The width in pixels.
    pub fn width(&self) -> u32 {
        self.layout.width
    }

    /// The height in pixels.
    pub fn height(&self) -> u32 {
        self.layout.height
    }

    /// What its pixels are made of.
    pub fn format(&self) -> Format {
        self.layout.format
    }

    /// The device that holds it.
    pub fn device(&self) -> &Device {
        self.words.device()
    }

    /// Overwrites all the pixels with samples in the machine's byte order, as [`Image::bytes`] has
    /// them.
    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        let (expected, found) = (self.layout.bytes(), bytes.len());
        if found != expected {
            return Err(Error::LengthMismatch { what: "the slice of bytes", expected, found });
        }
        let Some((gpu, memory)) = self.words.on_gpu() else {
            cast_slice_mut(&mut self.words.on_host().write())[..found].copy_from_slice(bytes);
            return Ok(());
        };
        gpu.write(memory, 0, bytes)
    }

    /// Waits for earlier work and copies the pixels to the host.
    pub fn read(&self) -> Result<Image> {
        block_on(self.read_async())
    }

    /// The awaited form of [`read`](Self::read).
    pub async fn read_async(&self) -> Result<Image> {
        Ok(Image::from_words(self.layout, self.words.read_async().await?))
    }

    /// The wgpu buffer, which begins with the tightly packed rows. `None` on other back ends.
    pub fn as_wgpu(&self) -> Option<&wgpu::Buffer> {
        self.words.as_wgpu()
    }

    /// The tightly packed rows, then under 48 bytes of padding.
    pub(crate) fn words(&self) -> &Buffer<u32> {
        &self.words
    }
}

impl fmt::Debug for Bitmap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Layout { width, height, format } = self.layout;
        write!(f, "Bitmap({width}x{height} of {format} on {})", self.device().info().backend)
    }
}
