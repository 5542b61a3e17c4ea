//! Images as paint, wherever their pixels lie.

use peniko::{
    Extend, ImageAlphaType, ImageBrush, ImageData, ImageFormat, ImageQuality, ImageSampler,
};

use super::{DeviceImage, Paint, Varying};
use crate::bitmap::{Bitmap, Channels, Depth, Format, Image};
use crate::{Alpha, Device, Result};

/// A [`Target`](crate::Target), a [`Bitmap`], an [`Image`] or your own wgpu texture, to paint
/// with. Its pixels are unit squares from the brush's origin. Clones share them.
///
/// A picture on a device is live: each frame shows what the source holds when that frame is drawn,
/// with no trip through the host. It keeps its source's memory alive, and only a renderer on the
/// same device can draw it. A target may show in the very frame that is drawn into it, with what
/// it held before. An [`Image`] is copied once, at 8 bits a channel, and shows on any device.
///
/// Samples of every format count as sRGB-encoded, and are clamped to the range from 0 to 1.
///
/// ```
/// use windrule::kurbo::Rect;
/// use windrule::peniko::{Extend, color::palette::css};
/// use windrule::{Device, Picture, RenderOptions, Renderer, Scene, Target};
///
/// let device = Device::auto()?;
/// let (mut tile, mut wall) = (Target::new(&device, 8, 8)?, Target::new(&device, 64, 64)?);
/// let mut tiled = Scene::new();
/// tiled.fill(&Rect::new(0.0, 0.0, 64.0, 64.0), &Picture::from(&tile).with_extend(Extend::Repeat));
///
/// let (mut renderer, options) = (Renderer::new(&device), RenderOptions::new());
/// renderer.render(&Scene::new(), &mut tile, &options.with_background(css::GOLD))?;
/// renderer.render(&tiled, &mut wall, &options)?;
/// assert_eq!(wall.read()?[..4], [255, 215, 0, 255]);
/// # Ok::<(), windrule::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Picture {
    pixels: Pixels,
    sampler: ImageSampler,
}

#[derive(Clone, Debug)]
enum Pixels {
    Device(DeviceImage),
    Host(ImageData),
}

impl Picture {
    /// Shows the first mip level of your own texture, which must belong to
    /// [`device.as_wgpu()`](Device::as_wgpu). Its alpha counts as premultiplied.
    ///
    /// It must be a single 2D texture with one sample a pixel, in a normalised or float format
    /// with red, green and blue. It needs `TEXTURE_BINDING`, or `COPY_SRC` at the cost of a copy.
    /// An sRGB format shows the bytes that it stores, as its plain counterpart does.
    ///
    /// Make the picture once and keep it: a frame reads the texture once for each such call.
    pub fn from_wgpu(device: &Device, texture: &wgpu::Texture) -> Result<Self> {
        device.check_sampled_texture(texture)?;
        Ok(Self::on_device(DeviceImage::of_texture(device, texture)))
    }

    pub(crate) fn on_device(image: DeviceImage) -> Self {
        Self { pixels: Pixels::Device(image), sampler: ImageSampler::default() }
    }

    /// Says how the colours relate to alpha. Without this, a target's are as its last frame left
    /// them, and those of a bitmap or an image are as its format says.
    #[must_use]
    pub fn with_alpha(mut self, alpha: Alpha) -> Self {
        match &mut self.pixels {
            Pixels::Device(image) => image.override_alpha(alpha),
            Pixels::Host(image) => image.alpha_type = alpha_type(alpha),
        }
        self
    }

    /// How it is enlarged: `Low` shows squares, `Medium`, the default, is bilinear, and `High` is
    /// bicubic. A shrunk picture is always averaged.
    #[must_use]
    pub fn with_quality(self, quality: ImageQuality) -> Self {
        Self { sampler: self.sampler.with_quality(quality), ..self }
    }

    /// What lies beyond its edges. At first the pixels there run on.
    #[must_use]
    pub fn with_extend(self, extend: Extend) -> Self {
        Self { sampler: self.sampler.with_extend(extend), ..self }
    }

    /// What lies beyond its left and right edges.
    #[must_use]
    pub fn with_x_extend(self, extend: Extend) -> Self {
        Self { sampler: self.sampler.with_x_extend(extend), ..self }
    }

    /// What lies beyond its top and bottom edges.
    #[must_use]
    pub fn with_y_extend(self, extend: Extend) -> Self {
        Self { sampler: self.sampler.with_y_extend(extend), ..self }
    }

    /// The width in pixels.
    pub fn width(&self) -> u32 {
        self.size()[0]
    }

    /// The height in pixels.
    pub fn height(&self) -> u32 {
        self.size()[1]
    }

    fn size(&self) -> [u32; 2] {
        match &self.pixels {
            Pixels::Device(image) => image.size(),
            Pixels::Host(image) => [image.width, image.height],
        }
    }
}

fn alpha_type(alpha: Alpha) -> ImageAlphaType {
    match alpha {
        Alpha::Premultiplied => ImageAlphaType::AlphaPremultiplied,
        Alpha::Straight => ImageAlphaType::Alpha,
    }
}

impl From<&Bitmap> for Picture {
    fn from(bitmap: &Bitmap) -> Self {
        Self::on_device(DeviceImage::of_bitmap(bitmap))
    }
}

impl From<&Image> for Picture {
    fn from(image: &Image) -> Self {
        let alpha = image.format().alpha();
        let converted = image.convert(Format::new(Channels::Rgba, Depth::U8).with_alpha(alpha));
        // Without the memory for a copy it has no bytes, which a renderer reports.
        let bytes = converted.map(|image| image.bytes().to_vec()).unwrap_or_default();
        let data = ImageData {
            data: bytes.into(),
            format: ImageFormat::Rgba8,
            alpha_type: alpha_type(alpha),
            width: image.width(),
            height: image.height(),
        };
        Self { pixels: Pixels::Host(data), sampler: ImageSampler::default() }
    }
}

impl From<&Picture> for Paint {
    fn from(picture: &Picture) -> Self {
        let Picture { pixels, sampler } = picture.clone();
        Self::varying(match pixels {
            Pixels::Device(image) => Varying::Device(image, sampler),
            Pixels::Host(image) => Varying::Image(ImageBrush { image, sampler }),
        })
    }
}

impl From<&Bitmap> for Paint {
    fn from(bitmap: &Bitmap) -> Self {
        Self::from(&Picture::from(bitmap))
    }
}

/// Copies the pixels. To paint with an image often, keep a [`Picture`] of it.
impl From<&Image> for Paint {
    fn from(image: &Image) -> Self {
        Self::from(&Picture::from(image))
    }
}
