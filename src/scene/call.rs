//! The recorded form of a scene's calls. They are small, and keep what is rare in tables.

use std::marker::PhantomData;
use std::ops::{Deref, Index, IndexMut};

use kurbo::{Affine, Cap, Dashes, Join, Stroke};
use peniko::{BlendMode, Color, Fill};

use super::filter::Filter;
use super::glyphs::PlacedGlyphs;
use super::paths::PathId;
use super::prefetch::prefetch_spare;
use super::{Brush, Scene, Series};

#[derive(Clone, Copy, Debug)]
pub enum Call {
    Draw(Draw),
    /// The second transform, if any, is applied after the appended scene's own.
    Append(Id<Appended>, Option<Id<Affine>>),
    PushClip(Region),
    PushGroup {
        opacity: f32,
        mode: BlendMode,
    },
    PushFilter(Id<FilterLayer>),
    BeginMask(MaskKind),
    Pop,
    /// It has been folded into a neighbour, and stays so that later calls keep their numbers.
    Skip,
}

/// A path, and the rules by which it covers pixels.
#[derive(Clone, Copy, Debug)]
pub struct Region {
    pub path: PathId,
    pub transform: Option<Id<Affine>>,
    pub fill_rule: Fill,
    pub antialias: bool,
    pub invert: bool,
}

impl Region {
    #[inline]
    pub fn new(path: PathId) -> Self {
        Self { path, transform: None, fill_rule: Fill::NonZero, antialias: true, invert: false }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Draw {
    pub region: Region,
    pub geometry: Geometry,
    /// `None` for a fill.
    pub stroke: Option<Id<CompactStroke>>,
    pub clips_miters: bool,
    pub is_non_scaling: bool,
    pub ink: DrawPaint,
    pub opacity: f32,
}

#[derive(Clone, Copy, Debug)]
pub enum Geometry {
    Path,
    /// Filled as one path. The region's own is empty.
    #[cfg_attr(not(feature = "text"), expect(dead_code))]
    Glyphs(Id<PlacedGlyphs>),
    Instances(Id<Series>),
    Polyline(Id<Series>),
}

#[derive(Clone, Copy, Debug)]
pub enum DrawPaint {
    Solid(Color),
    Varying(Id<Brush>),
}

/// A [`Stroke`] in a third of the space.
#[derive(Clone, Copy, Debug)]
pub struct CompactStroke {
    pub width: f64,
    pub miter_limit: f64,
    pub join: Join,
    pub start_cap: Cap,
    pub end_cap: Cap,
    /// The offset and the pattern.
    pub dashes: Option<Id<(f64, Dashes)>>,
}

/// A [`Stroke`] whose dashes are borrowed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StrokeRef<'a> {
    pub width: f64,
    pub miter_limit: f64,
    pub join: Join,
    pub start_cap: Cap,
    pub end_cap: Cap,
    pub dash_offset: f64,
    pub dash_pattern: &'a [f64],
}

impl<'a> From<&'a Stroke> for StrokeRef<'a> {
    #[inline]
    fn from(stroke: &'a Stroke) -> Self {
        let &Stroke { width, miter_limit, join, start_cap, end_cap, dash_offset, .. } = stroke;
        let dash_pattern = &stroke.dash_pattern;
        Self { width, miter_limit, join, start_cap, end_cap, dash_offset, dash_pattern }
    }
}

#[derive(Clone, Debug)]
pub struct Appended {
    /// It closes every layer that it opens, and no other.
    pub scene: Scene,
    pub transform: Affine,
    pub call: usize,
    /// The number of its first call, when every appended scene counts as all its calls.
    pub first_number: u64,
}

#[derive(Clone, Debug)]
pub struct FilterLayer {
    pub filter: Filter,
    /// From the filter's space to the scene's.
    pub transform: Affine,
    /// The call that closes it.
    pub pop: Option<usize>,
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
}

/// A row of a [`Table`]. It counts from one, so that an `Option` of it is no larger.
#[derive(Debug)]
pub struct Id<T>(std::num::NonZeroU32, PhantomData<fn() -> T>);

impl<T> Clone for Id<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Id<T> {}

#[derive(Clone, Debug)]
pub struct Table<T>(Vec<T>);

impl<T> Table<T> {
    #[inline]
    pub fn add(&mut self, row: T) -> Id<T> {
        prefetch_spare(&self.0, 1);
        self.0.push(row);
        Self::id(self.0.len() - 1)
    }

    #[inline]
    pub fn last_id(&self) -> Option<Id<T>> {
        self.0.len().checked_sub(1).map(Self::id)
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// A renderer refuses a scene long before its numbers wrap.
    #[inline]
    fn id(index: usize) -> Id<T> {
        Id(std::num::NonZeroU32::MIN.saturating_add(index as u32), PhantomData)
    }
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Deref for Table<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T> Index<Id<T>> for Table<T> {
    type Output = T;

    #[inline]
    fn index(&self, id: Id<T>) -> &T {
        &self.0[id.0.get() as usize - 1]
    }
}

impl<T> IndexMut<Id<T>> for Table<T> {
    #[inline]
    fn index_mut(&mut self, id: Id<T>) -> &mut T {
        &mut self.0[id.0.get() as usize - 1]
    }
}
