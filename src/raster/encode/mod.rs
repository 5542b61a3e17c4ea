//! From a scene's calls to a [`Block`].

mod anchor;
mod block;
mod contour;
mod dash;
mod geometry;
mod gradient;
mod image;
mod layers;
mod paint;
mod pattern;
mod segments;
mod series;
mod stroke;
mod surface;

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use kurbo::{Affine, Rect};
use peniko::Fill;

use self::geometry::SharedSegments;
use self::image::PictureSlots;
use super::records::{self, flags, style};
use crate::scene::bounds::is_empty;
use crate::scene::{Call, Draw, Geometry, Region};
use crate::{Error, Result, Scene, SceneFault};

pub use anchor::{OwnAnchor, Space, SplitView, UNBOUNDED, scales};
pub use block::{Block, Paints, Picture};
pub use contour::{Contours, control_box, halves, hull_box, trace};
pub use geometry::extent;
pub use image::{ImageKey, ImageTexels};
pub use layers::{Layers, MAX_LAYER_DEPTH, check_depth};
pub use paint::extend_mode;
pub use paint::premultiplied;
pub use segments::outline_stroke;
pub use stroke::{DASHES, MAX_DASHES, StrokeStyle};
pub use surface::{MAX_FILTER_REACH, Surface, SurfaceSource};

/// The most items, and the most heads, that a scene may expand to.
pub const MAX_COUNT: u64 = 1 << 30;

/// A scene whose calls are being encoded, and where it lies.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub scene: &'a Scene,
    /// From the scene to the block's space.
    pub transform: Affine,
    /// The same for the outermost scene, in whose units the shapes of a series are.
    pub root: Affine,
    /// The number of its first call within the outermost scene.
    pub first_number: u64,
}

impl<'a> Source<'a> {
    pub fn new(scene: &'a Scene, transform: Affine) -> Self {
        Self { scene, transform, root: transform, first_number: 0 }
    }

    pub fn error(&self, call: usize, failure: impl Into<Failure>) -> Error {
        match failure.into() {
            Failure::Fault(fault) => {
                let index = (self.first_number + self.scene.contents().number_of(call)) as usize;
                Error::InvalidScene { index, fault }
            }
            Failure::Other(error) => *error,
        }
    }

    #[inline]
    fn transform_of(&self, region: &Region) -> Result<Affine, SceneFault> {
        let transform = self.scene.contents().concatenate(self.transform, region.transform);
        check_finite(transform.is_finite(), "transform").map(|()| transform)
    }
}

/// Why one call failed. [`Source::error`] adds which one it was.
pub enum Failure {
    Fault(SceneFault),
    Other(Box<Error>),
}

impl From<SceneFault> for Failure {
    fn from(fault: SceneFault) -> Self {
        Self::Fault(fault)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Other(Box::new(error))
    }
}

/// Draws and shapes that follow one another in a block, and whose shapes count from their start.
pub struct Slice {
    pub draws: Range<u32>,
    pub shapes: Range<u32>,
    pub heads: u64,
}

pub struct Encoder<'a> {
    out: Block,
    pub space: Space,
    pub layers: Layers,
    /// How many items precede the next draw. Other blocks may be placed between this one's slices.
    pub items: u32,
    /// The first item of the frame or surface that is being drawn.
    pub first_item: u32,
    /// The open slice so far.
    slice: Slice,
    shared: SharedSegments,
    slots: PictureSlots,
    pub surfaces: Vec<Surface>,
    /// How many dashes all the encoders of a frame have made.
    dashes: &'a AtomicU64,
}

impl<'a> Encoder<'a> {
    /// `out` is empty, and given for its memory.
    pub fn new(out: Block, space: Space, dashes: &'a AtomicU64) -> Self {
        Self {
            out,
            space,
            layers: Layers::within(UNBOUNDED),
            items: 0,
            first_item: 0,
            slice: Slice { draws: 0..0, shapes: 0..0, heads: 0 },
            shared: SharedSegments::default(),
            slots: PictureSlots::default(),
            surfaces: Vec::new(),
            dashes,
        }
    }

    /// Encodes any call but an append, a filter or a draw from a series.
    #[inline]
    pub fn call(&mut self, source: &Source<'_>, index: usize) -> Result<()> {
        let outcome = match &source.scene.contents().calls[index] {
            Call::Draw(draw) => self.draw(source, draw),
            Call::PushClip(region) => self.push_clip(source, index, region),
            Call::PushGroup { opacity, mode } => self.push_group(index, *opacity, *mode),
            Call::BeginMask(kind) => self.begin_mask(index, *kind),
            Call::Pop => self.pop_layer(),
            Call::Skip => Ok(()),
            Call::Append(..) | Call::PushFilter(_) => unreachable!("these are composed"),
        };
        outcome.map_err(|failure| source.error(index, failure))
    }

    /// Ends the open slice and begins another.
    #[inline]
    pub fn take_slice(&mut self) -> Slice {
        let (draws, shapes) = (self.slice.draws.end, self.slice.shapes.end);
        let next = Slice { draws: draws..draws, shapes: shapes..shapes, heads: 0 };
        std::mem::replace(&mut self.slice, next)
    }

    pub fn finish(mut self) -> Result<Block> {
        let points = self.out.points.len() as u64;
        Error::check_limit("points in a path", points, 1 << (u32::BITS - flags::FLAG_BITS))?;
        (self.out.summary.bounds, self.out.summary.heads) =
            (self.layers.contents, self.slice.heads);
        self.out.shrink();
        Ok(self.out)
    }

    #[inline]
    fn draw(&mut self, source: &Source<'_>, draw: &Draw) -> Result<(), Failure> {
        let (scene, transform) = (source.scene.contents(), source.transform_of(&draw.region)?);
        let stroke = self.stroke_style(source, draw, transform)?;
        let mut matrix = None;
        let bounds = match draw.geometry {
            Geometry::Path => self.path(scene.path(&draw.region), transform, stroke.as_ref())?,
            Geometry::Glyphs(id) => self.glyphs(&scene.glyphs[id], transform, &mut matrix)?,
            Geometry::Instances(_) | Geometry::Polyline(_) => unreachable!("series are composed"),
        };
        let bounds = if draw.region.invert { UNBOUNDED } else { bounds };
        let mut record = self.record(source, draw, transform, bounds, stroke.as_ref())?;
        if let Some(matrix) = matrix {
            (record.matrix, record.style) = (matrix, record.style | style::TRANSFORMED);
        }
        self.push_draw(record, 1);
        Ok(())
    }

    /// `transform` leads from the stroke's units to the block's space.
    #[inline]
    fn stroke_style<'s>(
        &self,
        source: &Source<'s>,
        draw: &Draw,
        transform: Affine,
    ) -> Result<Option<StrokeStyle<'s>>, SceneFault> {
        let scene = source.scene.contents();
        let Some(stroke) = draw.stroke.map(|id| scene.stroke(id)) else { return Ok(None) };
        let style = if draw.is_non_scaling {
            // Where the host must work in pixels, the block's space is pixels.
            let pixel = (!scene.is_stroked_in_pixels(draw)).then_some(self.space.pixel);
            StrokeStyle::non_scaling(stroke, draw.clips_miters, pixel)
        } else {
            StrokeStyle::new(stroke, draw.clips_miters, transform)
        };
        style.map(Some)
    }

    /// All of a draw but its shapes, which lie within `bounds`.
    #[inline]
    fn record(
        &mut self,
        source: &Source<'_>,
        draw: &Draw,
        transform: Affine,
        bounds: Rect,
        stroke: Option<&StrokeStyle<'_>>,
    ) -> Result<records::Draw, Failure> {
        let bounds = self.layers.include(bounds);
        let mut record = self.paint(source, draw, transform, bounds)?;
        record.bounds = pack_bounds(bounds);
        record.style |= coverage_style(&draw.region) | self.layers.depth_style();
        if let Some(stroke) = stroke {
            stroke.describe(&mut record);
        }
        Ok(record)
    }

    /// Adds a draw that owns the shapes written since the last one.
    #[inline]
    fn push_draw(&mut self, draw: records::Draw, items: u32) {
        self.out.draws.push(draw);
        self.slice.draws.end += 1;
        self.items += items;
    }

    /// Passes if the frame may have this many more dashes.
    fn count_dashes(&mut self, dashes: u64) -> Result<()> {
        let earlier = self.dashes.fetch_add(dashes.min(MAX_DASHES + 1), Ordering::Relaxed);
        self.out.summary.dashes = self.out.summary.dashes.saturating_add(dashes);
        Error::check_limit(DASHES, earlier.saturating_add(dashes), MAX_DASHES)
    }
}

#[inline]
pub fn check_finite(is_finite: bool, what: &'static str) -> Result<(), SceneFault> {
    if is_finite { Ok(()) } else { Err(SceneFault::NotFinite(what)) }
}

#[inline]
fn checked_opacity(opacity: f32) -> Result<f32, SceneFault> {
    check_finite(opacity.is_finite(), "opacity").map(|()| opacity.clamp(0.0, 1.0))
}

#[inline]
fn coverage_style(region: &Region) -> u32 {
    let bit = |is_set: bool, bit: u32| if is_set { bit } else { 0 };
    bit(region.fill_rule == Fill::EvenOdd, style::EVEN_ODD)
        | bit(!region.antialias, style::ALIASED)
        | bit(region.invert, style::INVERTED)
}

#[inline]
pub fn pack_bounds(bounds: Rect) -> [f32; 4] {
    // Shaders may assume that floats are finite.
    let Rect { x0, y0, x1, y1 } =
        if is_empty(bounds) { Rect::new(0.0, 0.0, -1.0, -1.0) } else { bounds };
    [x0 as f32, y0 as f32, x1 as f32, y1 as f32]
}
