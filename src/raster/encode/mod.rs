//! From a [`Scene`] to the arrays that every back end draws.

mod anchor;
mod contour;
mod dash;
mod image;
mod join;
mod layers;
mod paint;
mod parts;
mod segments;
mod series;
mod stroke;
mod surface;
mod texels;

use std::ops::Range;

use kurbo::{Affine, Rect, Size};
use peniko::Fill;

use self::image::ImageCache;
use self::layers::Layers;
use self::segments::SegmentWriter;
use self::stroke::StrokeStyle;
use self::surface::TileCache;
use self::texels::Texels;
use super::records::{self, Segment, style};
use crate::scene::{Call, Draw, Geometry, Region};
use crate::{Error, Result, Scene, SceneFault, Series};

pub use anchor::SplitView;
pub use layers::MAX_LAYER_DEPTH;
pub use paint::premultiplied;
pub use stroke::MAX_DASHES;
pub use texels::{Contents, ImageTexels, Surface};

/// The most items, and the most segments, that a scene may expand to.
const MAX_COUNT: u64 = 1 << 30;
/// Bounds around nothing. A union with it changes nothing.
const NO_BOUNDS: Rect = Rect::new(f64::INFINITY, f64::INFINITY, -f64::INFINITY, -f64::INFINITY);

/// A scene in the space of one anchor.
#[derive(Default)]
pub struct Encoding {
    pub draws: Vec<records::Draw>,
    /// Which of `segments` belong to each draw.
    pub draw_segments: Vec<Range<u32>>,
    pub segments: Vec<Segment>,
    /// The segments of the shapes that series place.
    pub shapes: Vec<Segment>,
    pub points: Vec<[f32; 2]>,
    pub brushes: Vec<records::Brush>,
    pub texels: Texels,
    image_cache: ImageCache,
    pub series: Vec<records::Series>,
    /// The buffers of each of `series`.
    pub sources: Vec<Series>,
    /// The length of all the series' columns together, in words.
    pub column_words: u32,
    /// The heads that series add to those of `segments`.
    pub series_heads: u32,
    pub items: u32,
    /// The most layers that are open at once.
    pub depth: u32,
    /// Whether any layer has a blend mode or a luminance mask.
    pub has_modes: bool,
    /// Where threads encode parts of a large scene. They are kept for their memory.
    parts: Vec<Self>,
}

impl Encoding {
    /// Replaces the contents with some calls of `scene`, reusing the memory.
    pub fn encode(
        &mut self,
        scene: &Scene,
        calls: Range<usize>,
        anchor: Affine,
        frame: Size,
    ) -> Result<()> {
        self.clear();
        let (frame, layers, tiles) = (frame.to_rect(), Layers::new(), TileCache::new());
        let mut encoder = Encoder { scene, anchor, frame, out: self, layers, tiles, dashes: 0 };
        encoder.calls_in_parts(calls)?;
        encoder.finish_layers()?;
        let (requested, limit) = (4 * self.texels.words(), 4 * MAX_COUNT);
        if requested > limit {
            return Err(Error::FrameTooComplex { buffer: "texels", requested, limit });
        }
        self.texels.place(&mut self.brushes);
        let heads = self.segments.len() as u64 + u64::from(self.series_heads);
        Error::check_limit("segments in a scene", heads, MAX_COUNT)
    }

    pub fn heads(&self) -> u32 {
        self.segments.len() as u32 + self.series_heads
    }

    fn clear(&mut self) {
        self.draws.clear();
        self.draw_segments.clear();
        self.segments.clear();
        self.shapes.clear();
        self.points.clear();
        self.brushes.clear();
        self.texels = Texels::default();
        self.image_cache.begin_encoding();
        self.has_modes = false;
        self.series.clear();
        self.sources.clear();
        (self.column_words, self.series_heads, self.items, self.depth) = (0, 0, 0, 0);
    }

    /// Adds a draw that owns the segments written since the last one, and `items` items.
    fn push_draw(&mut self, draw: records::Draw, items: u32) {
        let start = self.draw_segments.last().map_or(0, |previous| previous.end);
        self.draw_segments.push(start..self.segments.len() as u32);
        self.draws.push(draw);
        self.items += items;
    }

    fn segment_writer(&mut self) -> SegmentWriter<'_> {
        SegmentWriter::new(&mut self.segments, &mut self.points, self.items)
    }
}

/// Why one call failed. The loop over the calls adds which one it was.
enum Failure {
    Fault(SceneFault),
    Other(Error),
}

impl Failure {
    fn at(self, index: usize) -> Error {
        match self {
            Self::Fault(fault) => Error::InvalidScene { index, fault },
            Self::Other(error) => error,
        }
    }
}

impl From<SceneFault> for Failure {
    fn from(fault: SceneFault) -> Self {
        Self::Fault(fault)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Other(error)
    }
}

struct Encoder<'a> {
    scene: &'a Scene,
    anchor: Affine,
    /// Only a scene with surfaces has an anchor in whose space this is right.
    frame: Rect,
    tiles: TileCache,
    out: &'a mut Encoding,
    layers: Layers<'a>,
    /// How many dashes the scene has made so far.
    dashes: u64,
}

impl<'a> Encoder<'a> {
    /// Takes calls from the front of `rest` until it begins at `end` or beyond.
    fn calls(&mut self, rest: &mut Range<usize>, end: usize) -> Result<()> {
        while rest.start < end {
            let index = rest.start;
            rest.start += 1;
            self.call(index, rest).map_err(|failure| failure.at(index))?;
        }
        Ok(())
    }

    /// A filter takes the calls of its layer out of `rest`.
    fn call(&mut self, index: usize, rest: &mut Range<usize>) -> Result<(), Failure> {
        match &self.scene.calls()[index] {
            Call::Draw(draw) => self.draw(draw),
            Call::PushClip(region) => self.push_clip(index, region),
            Call::PushGroup { opacity, mode } => self.push_group(index, *opacity, *mode),
            Call::PushFilter(filter) => {
                let pop = self.matching_pop(index, rest.end)?;
                rest.start = pop + 1;
                self.filtered_layer(&filter.0, filter.1, index + 1..pop)
            }
            Call::BeginMask(kind) => self.begin_mask(index, *kind),
            Call::Pop => self.pop_layer(),
        }
    }

    fn draw(&mut self, draw: &Draw) -> Result<(), Failure> {
        self.close_popped_layers();
        let transform = self.transform_of(&draw.region)?;
        let pen_transform =
            if matches!(draw.geometry, Geometry::Path) { transform } else { self.anchor };
        let stroke = self
            .scene
            .stroke_of(draw)
            .map(|stroke| StrokeStyle::new(stroke, draw.clips_miters, pen_transform))
            .transpose()?;
        if let Some(stroke) = &stroke {
            self.dashes =
                self.dashes.saturating_add(stroke.count_dashes(self.scene.elements(&draw.region)));
            Error::check_limit("dashes in a scene", self.dashes, MAX_DASHES)?;
        }

        let bounds = match draw.geometry {
            Geometry::Path => self.path(&draw.region, transform, stroke.as_ref())?,
            _ => anchor::GUARD,
        };
        let bounds = self.layers.include(bounds);
        let mut record = self.paint(&draw.paint, draw.opacity, transform, bounds)?;
        record.bounds = pack_bounds(bounds);
        record.style |= coverage_style(&draw.region) | self.layers.depth_style();
        if self.layers.depth_style() != 0 {
            record.style &= !style::OCCLUDES;
        }
        if let Some(stroke) = &stroke {
            stroke.describe(&mut record);
        }
        match &draw.geometry {
            Geometry::Path => self.out.push_draw(record, 1),
            Geometry::Instances(series) | Geometry::Polyline(series) => {
                self.series(draw, series, record, transform, stroke.as_ref())?
            }
        }
        Ok(())
    }

    /// Writes a path's segments, and returns the bounds of what it covers.
    fn path(
        &mut self,
        region: &Region,
        transform: Affine,
        stroke: Option<&StrokeStyle<'_>>,
    ) -> Result<Rect, SceneFault> {
        let elements = self.scene.elements(region);
        let bounds = self.out.segment_writer().path(elements, transform, stroke)?;
        Ok(if region.invert { anchor::GUARD } else { bounds })
    }

    fn transform_of(&self, region: &Region) -> Result<Affine, SceneFault> {
        let transform = self.anchor * region.transform;
        check_finite(transform.is_finite(), "transform").map(|()| transform)
    }
}

fn check_finite(is_finite: bool, what: &'static str) -> Result<(), SceneFault> {
    if is_finite { Ok(()) } else { Err(SceneFault::NotFinite(what)) }
}

fn checked_opacity(opacity: f32) -> Result<f32, SceneFault> {
    check_finite(opacity.is_finite(), "opacity").map(|()| opacity.clamp(0.0, 1.0))
}

fn coverage_style(region: &Region) -> u32 {
    let bit = |is_set: bool, bit: u32| if is_set { bit } else { 0 };
    bit(region.fill_rule == Fill::EvenOdd, style::EVEN_ODD)
        | bit(!region.antialias, style::ALIASED)
        | bit(region.invert, style::INVERTED)
}

// One instruction each, where `f64::min` and `f64::max` spend several more on NaN.
#[inline]
fn smaller(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

#[inline]
fn larger(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

#[inline]
fn union(a: Rect, b: Rect) -> Rect {
    Rect::new(smaller(a.x0, b.x0), smaller(a.y0, b.y0), larger(a.x1, b.x1), larger(a.y1, b.y1))
}

/// Unlike kurbo's, this tells an empty intersection from one of no area.
#[inline]
fn intersect(a: Rect, b: Rect) -> Rect {
    let both =
        Rect::new(larger(a.x0, b.x0), larger(a.y0, b.y0), smaller(a.x1, b.x1), smaller(a.y1, b.y1));
    if both.x0 <= both.x1 && both.y0 <= both.y1 { both } else { NO_BOUNDS }
}

fn pack_bounds(bounds: Rect) -> [f32; 4] {
    // Shaders may assume that floats are finite.
    let Rect { x0, y0, x1, y1 } =
        if bounds.is_finite() { bounds } else { Rect::new(0.0, 0.0, -1.0, -1.0) };
    [x0 as f32, y0 as f32, x1 as f32, y1 as f32]
}
