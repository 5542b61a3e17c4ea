//! The recorded form of a scene's calls.

use std::ops::Range;

use kurbo::Affine;
use peniko::{Brush, BrushRef, Color, Fill, Gradient};

use super::Series;

#[derive(Clone, Debug)]
pub enum Call {
    Draw(Draw),
    PushClip(Region),
    PushGroup { opacity: f32 },
    BeginMask,
    Pop,
}

/// A path, and the rules by which it covers pixels.
#[derive(Clone, Debug)]
pub struct Region {
    pub elements: Range<usize>,
    pub transform: Affine,
    pub fill_rule: Fill,
    pub antialias: bool,
    pub invert: bool,
}

impl Region {
    pub fn new(elements: Range<usize>) -> Self {
        Self {
            elements,
            transform: Affine::IDENTITY,
            fill_rule: Fill::NonZero,
            antialias: true,
            invert: false,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Draw {
    pub region: Region,
    pub geometry: Geometry,
    /// An index into the scene's strokes, or `None` for a fill.
    pub stroke: Option<usize>,
    pub paint: Paint,
    pub opacity: f32,
}

#[derive(Clone, Debug)]
pub enum Geometry {
    Path,
    Instances(Box<Series>),
    Polyline(Box<Series>),
}

/// A brush, small in the common case.
#[derive(Clone, Debug)]
pub enum Paint {
    Solid(Color),
    /// With the transform from the gradient's space to the path's.
    Gradient(Box<(Gradient, Affine)>),
    Image,
}

impl From<BrushRef<'_>> for Paint {
    fn from(brush: BrushRef<'_>) -> Self {
        match brush {
            Brush::Solid(color) => Self::Solid(color),
            Brush::Gradient(gradient) => {
                Self::Gradient(Box::new((gradient.clone(), Affine::IDENTITY)))
            }
            Brush::Image(_) => Self::Image,
        }
    }
}
