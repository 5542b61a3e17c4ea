//! Drawing onto your own image, in place: scenes, and labelled boxes whose corners are on the device.
//!
//! ```
//! use windrule::canvas::{Canvas, Compositor};
//! use windrule::kurbo::Rect;
//! use windrule::peniko::Color;
//! use windrule::tensor::{ImageLayout, Tensor};
//! use windrule::{Device, Scene};
//!
//! let device = Device::auto()?;
//! let image = Tensor::from_slice(&device, &[7_u8; 3], &[1, 3])?;
//! let mut scene = Scene::new();
//! scene.fill(&Rect::new(0.0, 0.0, 1.5, 1.0), Color::WHITE);
//!
//! Compositor::new(&device).draw(&scene, &Canvas::new(&image, ImageLayout::Hwc)?)?;
//! assert_eq!(image.read::<u8>()?, [255, 131, 7]);
//! # Ok::<(), windrule::Error>(())
//! ```

#[cfg(feature = "text")]
mod boxes;
mod composite;
#[cfg(feature = "text")]
mod labels;

use std::fmt;

use kurbo::Affine;

use self::composite::{Item, Pass, TILE};
use crate::bitmap::MAX_SIDE;
use crate::tensor::{ImageLayout, Tensor, TensorError};
use crate::{Device, Error, RenderOptions, Renderer, Result, Scene, Target, TargetFormat};

#[cfg(feature = "text")]
pub use boxes::Boxes;

/// An image that can be drawn on: grey, grey and alpha, RGB or RGBA, of any type and strides.
///
/// Its values count as sRGB-encoded, and its alpha as straight. A pixel that nothing covers keeps
/// its bytes.
#[derive(Clone, Debug)]
pub struct Canvas {
    /// Its axes are y, x and the channel.
    image: Tensor,
    white: f32,
}

impl Canvas {
    /// Shares `image`, which has two axes, or three with 1 to 4 channels.
    pub fn new(image: &Tensor, layout: ImageLayout) -> Result<Self> {
        let pixels = image.layout().clone();
        let pixels = match (image.shape(), layout) {
            ([_, _], _) => pixels.with_axis(2),
            ([_, _, 1..=4], ImageLayout::Hwc) => pixels,
            ([1..=4, _, _], ImageLayout::Chw) => pixels.with_axis_moved(0, 2),
            (found, _) => {
                return Err(TensorError::wrong_shape("one image's, with 1 to 4 channels", found));
            }
        };
        let side = pixels.shape[0].max(pixels.shape[1]) as u64;
        Error::check_limit("pixels along one side of an image", side, MAX_SIDE.into())?;
        if image.is_read_only() {
            return Err(TensorError::UnsuitableMemory("it is read-only").into());
        }
        if !image.is_empty() && !pixels.is_disjoint() {
            return Err(TensorError::UnsuitableMemory("its elements overlap").into());
        }
        let dtype = image.dtype();
        image.check_arithmetic(&[dtype])?;
        let is_wide_integer = !dtype.is_float() && dtype.bytes() > 2;
        let white = if is_wide_integer { 255.0 } else { dtype.full_level() as f32 };
        Ok(Self { image: image.view(pixels), white })
    }

    /// The value that stands for white, and for opaque. At first it is 1 for floats and booleans,
    /// the greatest value of an integer of 8 or 16 bits, and 255 for wider ones.
    #[must_use]
    pub fn with_white(self, white: f32) -> Self {
        Self { white, ..self }
    }

    /// The width in pixels.
    pub fn width(&self) -> u32 {
        self.image.shape()[1] as u32
    }

    /// The height in pixels.
    pub fn height(&self) -> u32 {
        self.image.shape()[0] as u32
    }

    fn check(&self, device: &Device) -> Result<()> {
        if !(self.image.is_on_host() && device.gpu().is_none()) {
            device.check_owns("canvas", self.image.device())?;
        }
        if self.white.is_normal() {
            Ok(())
        } else {
            Err(Error::NotFinite("reciprocal of a canvas's white"))
        }
    }

    /// The origin and the size of each part that one pass takes.
    fn tiles(&self) -> impl Iterator<Item = [[u32; 2]; 2]> {
        let (width, height) = (self.width(), self.height());
        (0..height).step_by(TILE[1] as usize).flat_map(move |y| {
            let tile = move |x| [[x, y], [TILE[0].min(width - x), TILE[1].min(height - y)]];
            (0..width).step_by(TILE[0] as usize).map(tile)
        })
    }
}

/// Draws onto canvases on one device. It keeps its memory and its labels from call to call.
///
/// On a GPU a call returns once its last step is queued. Later work on the device sees the result.
pub struct Compositor {
    device: Device,
    renderer: Renderer,
    /// What the last scene was drawn into, since the next is usually as large.
    overlay: Option<Target>,
    #[cfg(feature = "text")]
    labels: labels::Labels,
}

impl Compositor {
    /// A compositor for canvases on `device`.
    pub fn new(device: &Device) -> Self {
        Self {
            device: device.clone(),
            renderer: Renderer::new(device),
            overlay: None,
            #[cfg(feature = "text")]
            labels: Default::default(),
        }
    }

    /// Draws `scene` by itself, and lays that over `canvas`. So its blend modes and backdrops do
    /// not see the image. Its units are pixels, from the top left corner.
    pub fn draw(&mut self, scene: &Scene, canvas: &Canvas) -> Result<()> {
        canvas.check(&self.device)?;
        let has_bytes = canvas.image.dtype().bytes() == 1;
        let format = if has_bytes { TargetFormat::Rgba8 } else { TargetFormat::Rgba32Float };
        for [origin, size @ [width, height]] in canvas.tiles() {
            let suits = |it: &Target| [it.width(), it.height()] == size && it.format() == format;
            let overlay = match self.overlay.take().filter(suits) {
                Some(kept) => kept,
                None => Target::with_format(&self.device, width, height, format)?,
            };
            let overlay = self.overlay.insert(overlay);
            let view = Affine::translate((-f64::from(origin[0]), -f64::from(origin[1])));
            self.renderer.render(scene, overlay, &RenderOptions::new().with_view(view))?;
            let (texels, items) = (&Tensor::try_from(&*overlay)?, &[Item::overlay(origin, size)]);
            Pass { canvas, origin, size, items, texels, corners: None, line_width: 0.0 }.run()?;
        }
        Ok(())
    }
}

impl fmt::Debug for Compositor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Compositor(on {})", self.device.info().backend)
    }
}
