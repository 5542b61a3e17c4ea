//! What a path is filled with.

use std::sync::Arc;

use kurbo::{Affine, Size};
use peniko::{Brush, BrushRef, Color, Gradient, ImageBrush, ImageSampler};

use super::{DeviceImage, Scene};

/// A colour, gradient, image, [`Picture`](crate::Picture) or [`Pattern`]. Scenes take anything that
/// converts into it.
///
/// An image's texels are unit squares from the brush's origin. `ImageQuality::Low` shows them as
/// squares, `Medium` is bilinear and `High` bicubic. A shrunk image is always averaged.
#[derive(Clone, Debug)]
pub struct Paint(pub(crate) Ink);

/// Small in the common case.
#[derive(Clone, Debug)]
pub(crate) enum Ink {
    Solid(Color),
    /// With the transform from its space to the path's.
    Varying(Box<(Varying, Affine)>),
}

#[derive(Clone, Debug)]
pub(crate) enum Varying {
    Gradient(Gradient),
    Image(ImageBrush),
    Pattern(Pattern),
    Device(DeviceImage, ImageSampler),
}

/// A tile of vector content that repeats without end. It is drawn anew at the size it shows at.
#[derive(Clone, Debug)]
pub struct Pattern {
    pub(crate) scene: Arc<Scene>,
    pub(crate) size: Size,
}

impl Pattern {
    /// Repeats the part of `scene` that lies between its origin and `size`.
    pub fn new(scene: Scene, size: Size) -> Self {
        Self { scene: Arc::new(scene), size }
    }
}

impl Paint {
    pub(crate) fn varying(varying: Varying) -> Self {
        Self(Ink::Varying(Box::new((varying, Affine::IDENTITY))))
    }
}

impl<'a, B: Into<BrushRef<'a>>> From<B> for Paint {
    fn from(brush: B) -> Self {
        match brush.into() {
            Brush::Solid(color) => Self(Ink::Solid(color)),
            Brush::Gradient(gradient) => Self::varying(Varying::Gradient(gradient.clone())),
            Brush::Image(image) => Self::varying(Varying::Image(image.to_owned())),
        }
    }
}

impl From<&Pattern> for Paint {
    fn from(pattern: &Pattern) -> Self {
        Self::varying(Varying::Pattern(pattern.clone()))
    }
}
