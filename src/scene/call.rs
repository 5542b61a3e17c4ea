//! The recorded form of a scene's calls.

use kurbo::Affine;
use peniko::{BlendMode, Fill};

use super::filter::Filter;
use super::paths::PathId;
use super::{Ink, Series};

#[derive(Clone, Debug)]
pub enum Call {
    Draw(Draw),
    PushClip(Region),
    PushGroup {
        opacity: f32,
        mode: BlendMode,
    },
    /// With the transform from the filter's space to the scene's.
    PushFilter(Box<(Filter, Affine)>),
    BeginMask(MaskKind),
    Pop,
}

/// A path, and the rules by which it covers pixels.
#[derive(Clone, Debug)]
pub struct Region {
    pub path: PathId,
    pub transform: Affine,
    pub fill_rule: Fill,
    pub antialias: bool,
    pub invert: bool,
}

impl Region {
    #[inline]
    pub fn new(path: PathId) -> Self {
        Self {
            path,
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
    pub clips_miters: bool,
    pub paint: Ink,
    pub opacity: f32,
}

#[derive(Clone, Debug)]
pub enum Geometry {
    Path,
    Instances(Box<Series>),
    Polyline(Box<Series>),
}

/// What of a mask decides how much shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MaskKind {
    /// Its opacity.
    Alpha,
    /// Its opacity times the luminance of its sRGB values.
    Luminance,
    /// Its opacity times its luminance in linear light.
    LinearLuminance,
}

impl Call {
    pub fn region(&self) -> Option<&Region> {
        match self {
            Self::Draw(Draw { region, .. }) | Self::PushClip(region) => Some(region),
            _ => None,
        }
    }

    /// How it changes the number of open layers.
    pub fn depth_change(&self) -> isize {
        match self {
            Self::PushClip(_) | Self::PushGroup { .. } | Self::PushFilter(_) => 1,
            Self::Pop => -1,
            Self::Draw(_) | Self::BeginMask(_) => 0,
        }
    }
}
