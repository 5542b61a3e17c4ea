//! The pixels that frames are drawn into.

use std::fmt;

use crate::bitmap::{self, Bitmap, Channels, Depth, Format};
use crate::device::gpu::{Image, block_on};
use crate::device::host_zeros;
use crate::scene::{DeviceImage, Storage};
use crate::tensor::Tensor;
use crate::{Alpha, Buffer, Device, Error, Paint, Picture, Result, TargetFormat};

/// The longest side of a [`Target`], in pixels. A device's own limit may be lower. Larger frames
/// go through [`Renderer::render_bands`](crate::Renderer::render_bands).
pub const MAX_FRAME_SIDE: u32 = 16_384;

/// An image of sRGB-encoded red, green, blue and alpha on a device.
pub struct Target {
    format: TargetFormat,
    pub(super) pixels: Pixels,
    /// What its pictures share with it, such as the alpha of the last frame.
    shared: DeviceImage,
}

pub(super) enum Pixels {
    Host(Buffer<u8>),
    Gpu(Image),
}

impl Target {
    /// Allocates `width` by `height` transparent pixels of 8 bits a channel on `device`.
    pub fn new(device: &Device, width: u32, height: u32) -> Result<Self> {
        Self::with_format(device, width, height, TargetFormat::Rgba8)
    }

    /// Allocates `width` by `height` transparent pixels of `format` on `device`.
    pub fn with_format(
        device: &Device,
        width: u32,
        height: u32,
        format: TargetFormat,
    ) -> Result<Self> {
        let size = [width, height];
        check_size(size, longest_side(device))?;
        let pixels = match device.gpu() {
            Some(gpu) => Pixels::Gpu(gpu.create_image(size, format)?),
            None => Pixels::Host(Buffer::from_host(device, zeroed_pixels(size, format)?)),
        };
        Ok(Self::of_pixels(device, size, format, pixels))
    }

    /// Draws into your own texture, such as a surface's. This is cheap enough for every frame.
    ///
    /// The texture must belong to [`device.as_wgpu()`](Device::as_wgpu). An `Rgba8Unorm`,
    /// `Rgba16Float` or `Rgba32Float` texture with `STORAGE_BINDING` is written directly. Others,
    /// such as BGRA and sRGB ones, need `RENDER_ATTACHMENT` and take a last render pass.
    pub fn from_wgpu(device: &Device, texture: &wgpu::Texture) -> Result<Self> {
        let image = device.adopt_texture(texture)?;
        check_size(image.size, MAX_FRAME_SIDE)?;
        Ok(Self::of_pixels(device, image.size, image.format, Pixels::Gpu(image)))
    }

    fn of_pixels(device: &Device, size: [u32; 2], format: TargetFormat, pixels: Pixels) -> Self {
        let samples = bitmap_format(format, Alpha::default());
        let storage = match (&pixels, pixels.as_wgpu()) {
            (_, Some(texture)) => Storage::Texture(texture.clone()),
            (Pixels::Gpu(image), None) => Storage::Image(image.clone(), samples),
            (Pixels::Host(bytes), None) => Storage::Buffer(Box::new(bytes.clone()), samples),
        };
        Self { format, pixels, shared: DeviceImage::new(device, size, storage) }
    }

    pub(super) fn image(&self) -> &DeviceImage {
        &self.shared
    }

    /// The width in pixels.
    pub fn width(&self) -> u32 {
        self.shared.size()[0]
    }

    /// The height in pixels.
    pub fn height(&self) -> u32 {
        self.shared.size()[1]
    }

    /// The precision at which it is drawn.
    pub fn format(&self) -> TargetFormat {
        self.format
    }

    /// The device that holds it.
    pub fn device(&self) -> &Device {
        self.shared.device()
    }

    /// Waits for earlier frames and copies the pixels' bytes to the host, top row first.
    pub fn read(&self) -> Result<Vec<u8>> {
        block_on(self.read_async())
    }

    /// The awaited form of [`read`](Self::read).
    pub async fn read_async(&self) -> Result<Vec<u8>> {
        let mut bytes = zeroed_pixels(self.shared.size(), self.format)?;
        match (&self.pixels, self.device().gpu()) {
            (Pixels::Gpu(image), Some(gpu)) => gpu.read_image(readable(image)?, &mut bytes).await?,
            (Pixels::Host(pixels), _) => bytes.copy_from_slice(&pixels.on_host().read()),
            (Pixels::Gpu(_), None) => unreachable!("only a GPU makes images"),
        }
        Ok(bytes)
    }

    /// Copies the pixels to a bitmap without leaving the device, to be resized, adjusted or saved.
    pub fn to_bitmap(&self) -> Result<Bitmap> {
        let bitmap = Bitmap::new(
            self.device(),
            self.width(),
            self.height(),
            bitmap_format(self.format, self.shared.alpha()),
        )?;
        match (&self.pixels, bitmap.words().on_gpu()) {
            (Pixels::Gpu(image), Some((gpu, to))) => {
                let mut recorder = gpu.record();
                recorder.copy_image_to(readable(image)?, to, image.row_bytes());
                recorder.flush()?;
            }
            (Pixels::Host(pixels), _) => {
                let mut words = bitmap.words().on_host().write();
                bytemuck::cast_slice_mut(&mut words)[..pixels.len()]
                    .copy_from_slice(&pixels.on_host().read());
            }
            (Pixels::Gpu(_), None) => unreachable!("only a GPU makes images"),
        }
        Ok(bitmap)
    }

    /// The texture. One that windrule made can be sampled and copied. `None` on other back ends.
    pub fn as_wgpu(&self) -> Option<&wgpu::Texture> {
        self.pixels.as_wgpu()
    }

    /// Notes the alpha of a frame that is drawn into it. That frame's pictures are read first.
    pub(super) fn set_alpha(&mut self, alpha: Alpha) {
        self.shared.set_alpha(alpha);
    }
}

impl Pixels {
    fn as_wgpu(&self) -> Option<&wgpu::Texture> {
        match self {
            Self::Gpu(image) => image.handle.get().map(wgpu::TextureView::texture),
            Self::Host(_) => None,
        }
    }
}

/// A copy on the same device, whose shape is `[height, width, 4]`.
impl TryFrom<&Target> for Tensor {
    type Error = Error;

    fn try_from(target: &Target) -> Result<Self> {
        Ok(Self::from(&target.to_bitmap()?))
    }
}

/// A target made from your own texture needs the usages that [`Picture::from_wgpu`] names, or
/// the frame that shows it fails.
impl From<&Target> for Picture {
    fn from(target: &Target) -> Self {
        Self::on_device(target.shared.clone())
    }
}

impl From<&Target> for Paint {
    fn from(target: &Target) -> Self {
        Self::from(&Picture::from(target))
    }
}

impl fmt::Debug for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ([width, height], format) = (self.shared.size(), self.format);
        write!(f, "Target({width}x{height} {format:?} on {})", self.device().info().backend)
    }
}

pub(super) fn longest_side(device: &Device) -> u32 {
    device.gpu().map_or(MAX_FRAME_SIDE, |gpu| gpu.limits().image_side.min(MAX_FRAME_SIDE))
}

pub(super) fn check_size([width, height]: [u32; 2], longest_side: u32) -> Result<()> {
    if width == 0 || height == 0 {
        return Err(Error::EmptySize { width, height });
    }
    Error::check_limit(
        "pixels along one side of a frame",
        width.max(height).into(),
        longest_side.into(),
    )
}

pub(super) fn readable(image: &Image) -> Result<&Image> {
    let reason = "reading it needs COPY_SRC and the format Rgba8Unorm, Rgba16Float or Rgba32Float";
    if image.is_readable { Ok(image) } else { Err(Error::UnsupportedTarget(reason.into())) }
}

pub(super) fn zeroed_pixels([width, height]: [u32; 2], format: TargetFormat) -> Result<Vec<u8>> {
    host_zeros("a frame", (width as usize * height as usize).saturating_mul(format.pixel_bytes()))
}

fn bitmap_format(format: TargetFormat, alpha: Alpha) -> bitmap::Format {
    let depth = match format {
        TargetFormat::Rgba8 => Depth::U8,
        TargetFormat::Rgba16Float => Depth::F16,
        TargetFormat::Rgba32Float => Depth::F32,
    };
    Format::new(Channels::Rgba, depth).with_alpha(alpha)
}
