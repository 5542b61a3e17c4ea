//! What a path is filled with.

use kurbo::{Affine, Size};
use peniko::{BrushRef, Color, ColorStops, Gradient, ImageBrush, ImageSampler};
use smallvec::SmallVec;

use super::filter::Filter;
use super::{BlurredBox, DeviceImage, Scene};

/// A colour, gradient, image, [`Picture`](crate::Picture) or [`Pattern`]. Scenes take anything that
/// converts into it.
///
/// An image's texels are unit squares from the brush's origin. `ImageQuality::Low` shows them as
/// squares, `Medium` is bilinear and `High` bicubic. A shrunk image is always averaged.
#[derive(Clone, Debug)]
pub struct Paint(pub(crate) PaintKind);

/// Nothing in it is boxed, which would take as long as the rest of a draw.
#[derive(Clone, Debug)]
pub(crate) enum PaintKind {
    Solid(Color),
    Varying(Varying),
}

#[derive(Clone, Debug)]
pub(crate) enum Varying {
    Gradient(Gradient),
    Image(ImageBrush),
    Device(DeviceImage, ImageSampler),
    Pattern(Pattern),
    BlurredBox(BlurredBox),
    /// What lies beneath, filtered.
    Backdrop(Filter),
}

/// A varying paint as a scene keeps it.
#[derive(Clone, Debug)]
pub(crate) struct Brush {
    pub varying: Varying,
    /// From its space to the path's.
    pub transform: Affine,
}

impl Brush {
    #[inline]
    pub fn new(varying: Varying) -> Self {
        Self { varying, transform: Affine::IDENTITY }
    }
}

/// A tile of vector content that repeats without end. It is drawn anew at the size it shows at.
#[derive(Clone, Debug)]
pub struct Pattern {
    pub(crate) scene: Scene,
    pub(crate) size: Size,
}

impl Pattern {
    /// Repeats the part of `scene` that lies between its origin and `size`.
    pub fn new(scene: Scene, size: Size) -> Self {
        Self { scene, size }
    }
}

impl Paint {
    #[inline]
    pub(crate) fn varying(varying: Varying) -> Self {
        Self(PaintKind::Varying(varying))
    }
}

impl<'a, B: Into<BrushRef<'a>>> From<B> for Paint {
    #[inline]
    fn from(brush: B) -> Self {
        match brush.into() {
            BrushRef::Solid(color) => Self(PaintKind::Solid(color)),
            BrushRef::Gradient(gradient) => {
                // `clone` copies one stop at a time, which is several times slower.
                let stops = ColorStops(SmallVec::from_slice(&gradient.stops));
                Self::varying(Varying::Gradient(Gradient { stops, ..*gradient }))
            }
            BrushRef::Image(image) => Self::varying(Varying::Image(image.to_owned())),
        }
    }
}

impl From<&Pattern> for Paint {
    fn from(pattern: &Pattern) -> Self {
        Self::varying(Varying::Pattern(pattern.clone()))
    }
}
