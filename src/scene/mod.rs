//! What to draw, as plain data.
//!
//! ```
//! use windrule::Scene;
//! use windrule::kurbo::{Affine, Circle, Rect, Stroke};
//! use windrule::peniko::color::palette::css;
//!
//! let mut scene = Scene::new();
//! scene.push_clip(&Circle::new((50.0, 50.0), 40.0));
//! scene.fill(&Rect::new(0.0, 0.0, 100.0, 50.0), css::TOMATO);
//! scene
//!     .stroke(&Rect::new(20.0, 20.0, 80.0, 80.0), &Stroke::new(4.0), css::NAVY)
//!     .transform(Affine::rotate_about(0.3, (50.0, 50.0)))
//!     .opacity(0.5);
//! scene.pop_layer();
//! ```

mod attached;
mod call;
mod device_image;
pub mod filter;
mod options;
mod paint;
mod paths;
mod picture;
mod script;
mod series;

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

use kurbo::{Affine, PathEl, Shape, Stroke};
use peniko::BlendMode;

use self::filter::Filter;
use self::paths::PathId;

pub use call::MaskKind;
pub(crate) use call::{Call, Draw, Geometry, Region};
pub(crate) use device_image::{DeviceImage, Storage};
pub use options::{ClipOptions, DrawOptions, GroupOptions};
pub(crate) use paint::{Ink, Varying};
pub use paint::{Paint, Pattern};
pub(crate) use paths::{Elements, Paths, Verb};
pub use picture::Picture;
pub use script::Script;
pub use series::Series;

/// Round shapes become cubics that are true to this share of their size.
const SHAPE_ACCURACY: f64 = 1e-5;

/// A list of drawing calls, in paint order.
///
/// Building a scene never fails. A call that cannot be drawn, such as a path with a NaN in it or
/// a layer that is never popped, is reported by the [`Renderer`](crate::Renderer) as
/// [`Error::InvalidScene`](crate::Error::InvalidScene), and nothing is drawn.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    calls: Vec<Call>,
    paths: Paths,
    strokes: Vec<Stroke>,
    /// The shape in hand, kept for its memory.
    coarse: Vec<PathEl>,
    uses: Uses,
    /// Given out when a renderer first asks, and forgotten at every change.
    revision: OnceLock<u64>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Uses {
    images: bool,
    surfaces: bool,
    series: bool,
}

impl Scene {
    /// An empty scene.
    pub fn new() -> Self {
        Self::default()
    }

    /// Empties the scene and keeps its memory for the next one.
    pub fn clear(&mut self) {
        (self.uses, self.revision) = Default::default();
        self.calls.clear();
        self.paths.clear();
        self.strokes.clear();
    }

    /// Fills `shape`, closing any open subpath.
    pub fn fill(&mut self, shape: &impl Shape, brush: impl Into<Paint>) -> DrawOptions<'_> {
        let region = Region::new(self.add_path(shape));
        self.add_draw(region, Geometry::Path, None, brush.into())
    }

    /// Strokes `shape`. A subpath of no length shows its caps.
    pub fn stroke(
        &mut self,
        shape: &impl Shape,
        stroke: &Stroke,
        brush: impl Into<Paint>,
    ) -> DrawOptions<'_> {
        let region = Region::new(self.add_path(shape));
        self.add_draw(region, Geometry::Path, Some(stroke), brush.into())
    }

    /// Fills a copy of `shape` at each point of `series`, in order.
    ///
    /// The shape's origin goes to the point, and the point's size scales it.
    pub fn fill_instances(
        &mut self,
        shape: &impl Shape,
        series: &Series,
        brush: impl Into<Paint>,
    ) -> DrawOptions<'_> {
        let region = Region::new(self.add_path(shape));
        self.add_draw(region, Geometry::Instances(Box::new(series.clone())), None, brush.into())
    }

    /// Strokes a copy of `shape` at each point of `series`, in order.
    ///
    /// The point's size scales the shape and its dashes, but not the stroke's width.
    pub fn stroke_instances(
        &mut self,
        shape: &impl Shape,
        series: &Series,
        stroke: &Stroke,
        brush: impl Into<Paint>,
    ) -> DrawOptions<'_> {
        let region = Region::new(self.add_path(shape));
        let geometry = Geometry::Instances(Box::new(series.clone()));
        self.add_draw(region, geometry, Some(stroke), brush.into())
    }

    /// Strokes a line through the points of `series`. The stroke must have no dashes.
    ///
    /// A skipped point leaves a gap, and a repeated one makes a round join. If the series has
    /// sizes or colours, each link is a path of its own with round joins: its first point's size
    /// scales its width, and that point's colour tints it.
    pub fn stroke_polyline(
        &mut self,
        series: &Series,
        stroke: &Stroke,
        brush: impl Into<Paint>,
    ) -> DrawOptions<'_> {
        let geometry = Geometry::Polyline(Box::new(series.clone()));
        self.add_draw(Region::new(PathId::default()), geometry, Some(stroke), brush.into())
    }

    /// Opens a layer that shows only within `shape`.
    ///
    /// Equal clips that follow one another are merged, so clipping each path by itself is cheap.
    pub fn push_clip(&mut self, shape: &impl Shape) -> ClipOptions<'_> {
        let region = Region::new(self.add_path(shape));
        match self.add(Call::PushClip(region)) {
            Call::PushClip(region) => ClipOptions(region),
            _ => unreachable!(),
        }
    }

    /// Opens a layer that is drawn by itself and then blended with `opacity`, from 0 to 1.
    pub fn push_group(&mut self, opacity: f32) -> GroupOptions<'_> {
        match self.add(Call::PushGroup { opacity, mode: BlendMode::default() }) {
            Call::PushGroup { mode, .. } => GroupOptions(mode),
            _ => unreachable!(),
        }
    }

    /// Opens a layer that is drawn by itself and then goes through `filter`.
    ///
    /// `transform` maps the filter's region and lengths into the scene. It does not move the
    /// layer's contents.
    pub fn push_filter(&mut self, filter: &Filter, transform: Affine) {
        self.uses.surfaces = true;
        self.add(Call::PushFilter(Box::new((filter.clone(), transform))));
    }

    /// Makes the rest of the open group its mask: the group shows only as far as what follows
    /// is opaque, or bright.
    pub fn begin_mask(&mut self, kind: MaskKind) {
        self.add(Call::BeginMask(kind));
    }

    /// Closes the newest open clip, group or filter.
    pub fn pop_layer(&mut self) {
        self.add(Call::Pop);
    }

    /// Repeats the calls of `other`, mapped into this scene by `transform`.
    ///
    /// As with [`DrawOptions::transform`], a series is moved but its shapes keep their size.
    pub fn append(&mut self, other: &Self, transform: Affine) {
        self.repeat(other, transform, |scene, region| scene.paths.add(other.elements(region)));
    }

    /// Repeats the calls of `other`, with the path that `add_path` adds for each region.
    fn repeat(
        &mut self,
        other: &Self,
        transform: Affine,
        mut add_path: impl FnMut(&mut Self, &Region) -> PathId,
    ) {
        let mut copy = |scene: &mut Self, region: &Region| Region {
            path: add_path(scene, region),
            transform: transform * region.transform,
            ..*region
        };
        for call in &other.calls {
            match call {
                Call::Draw(draw) => {
                    let (region, paint) = (copy(self, &draw.region), Paint(draw.paint.clone()));
                    self.add_draw(region, draw.geometry.clone(), other.stroke_of(draw), paint)
                        .opacity(draw.opacity)
                        .clip_miters(draw.clips_miters);
                }
                Call::PushClip(region) => {
                    let region = copy(self, region);
                    self.add(Call::PushClip(region));
                }
                Call::PushFilter(filter) => self.push_filter(&filter.0, transform * filter.1),
                Call::PushGroup { .. } | Call::BeginMask(_) | Call::Pop => {
                    self.add(call.clone());
                }
            }
        }
    }

    pub(crate) fn calls(&self) -> &[Call] {
        &self.calls
    }

    #[inline]
    pub(crate) fn elements(&self, region: &Region) -> Elements<'_> {
        self.paths.get(&region.path)
    }

    pub(crate) fn stroke_of(&self, draw: &Draw) -> Option<&Stroke> {
        draw.stroke.map(|index| &self.strokes[index])
    }

    /// A number that no scene with other contents has, so that renderers can keep their encoding.
    pub(crate) fn revision(&self) -> u64 {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        *self.revision.get_or_init(|| NEXT.fetch_add(1, Ordering::Relaxed))
    }

    pub(crate) fn has_images(&self) -> bool {
        self.uses.images
    }

    /// Whether it has filters or patterns.
    pub(crate) fn has_surfaces(&self) -> bool {
        self.uses.surfaces
    }

    /// Whether it or a pattern in it reads device buffers.
    pub(crate) fn has_series(&self) -> bool {
        self.uses.series
    }

    #[inline(always)]
    fn add(&mut self, call: Call) -> &mut Call {
        self.revision.take();
        self.calls.push_mut(call)
    }

    fn add_path(&mut self, shape: &impl Shape) -> PathId {
        if let Some(elements) = shape.as_path_slice() {
            return self.paths.add(elements.iter().copied());
        }
        // A coarse outline comes first. It tells the shape's size, and is all that a polygon needs.
        let coarse = &mut self.coarse;
        coarse.clear();
        for element in shape.path_elements(f64::INFINITY) {
            coarse.push(element);
            // An infinite shape can yield elements without end. The renderer reports this one.
            if !element.is_finite() {
                return self.paths.add(coarse.drain(..));
            }
        }
        if coarse.iter().any(|element| matches!(element, PathEl::CurveTo(..))) {
            let tolerance = SHAPE_ACCURACY * coarse.as_slice().bounding_box().size().max_side();
            if tolerance.is_normal() {
                return self.paths.add(shape.path_elements(tolerance));
            }
        }
        self.paths.add(coarse.drain(..))
    }

    #[inline(always)]
    fn add_draw(
        &mut self,
        region: Region,
        geometry: Geometry,
        stroke: Option<&Stroke>,
        brush: Paint,
    ) -> DrawOptions<'_> {
        self.uses.series |= !matches!(geometry, Geometry::Path);
        if let Ink::Varying(varying) = &brush.0 {
            self.uses.images |= matches!(varying.0, Varying::Image(_));
            self.uses.series |= matches!(varying.0, Varying::Device(..));
            if let Varying::Pattern(pattern) = &varying.0 {
                self.uses.surfaces = true;
                self.uses.series |= pattern.scene.has_series();
            }
        }
        let stroke = stroke.map(|stroke| {
            if self.strokes.last() != Some(stroke) {
                self.strokes.push(stroke.clone());
            }
            self.strokes.len() - 1
        });
        match self.add(Call::Draw(Draw {
            region,
            geometry,
            stroke,
            clips_miters: false,
            paint: brush.0,
            opacity: 1.0,
        })) {
            Call::Draw(draw) => DrawOptions(draw, Default::default()),
            _ => unreachable!(),
        }
    }
}
