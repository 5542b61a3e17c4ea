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

mod blur;
pub(crate) mod bounds;
mod call;
mod contents;
mod device_image;
pub mod filter;
mod glyphs;
mod options;
mod paint;
mod paths;
mod picture;
mod prefetch;
mod script;
mod series;
mod shapes;

use std::sync::Arc;
use std::sync::atomic::{Ordering, fence};

use kurbo::{Affine, PathEl, Rect, Shape, Stroke};
use peniko::{BlendMode, Color};

use self::filter::Filter;

pub(crate) use blur::BlurredBox;
pub use call::MaskKind;
pub(crate) use call::{Appended, Call, Draw, DrawPaint, FilterLayer, Geometry, Region, StrokeRef};
pub(crate) use contents::Contents;
pub(crate) use device_image::{DeviceImage, Storage};
pub(crate) use glyphs::{Glyphs, PlacedGlyphs};
#[cfg(feature = "text")]
pub(crate) use glyphs::{Outline, Outlines};
pub use options::{ClipOptions, DrawOptions, GroupOptions};
#[cfg(feature = "text")]
pub(crate) use paint::PaintKind;
pub(crate) use paint::{Brush, Varying};
pub use paint::{Paint, Pattern};
pub(crate) use paths::{Elements, Paths, Verb};
pub use picture::Picture;
pub use script::Script;
pub use series::Series;

const NO_PATH: [PathEl; 0] = [];

/// A list of drawing calls, in paint order.
///
/// Building a scene never fails. A call that cannot be drawn, such as a path with a NaN in it or
/// a layer that is never popped, is reported by the [`Renderer`](crate::Renderer) as
/// [`Error::InvalidScene`](crate::Error::InvalidScene), and nothing is drawn.
///
/// Cloning and [appending](Self::append) share the calls. A scene that is changed while it is
/// shared is copied first.
#[derive(Clone, Debug, Default)]
pub struct Scene(Arc<Contents>);

impl Scene {
    /// An empty scene.
    pub fn new() -> Self {
        Self::default()
    }

    /// Empties the scene and keeps its memory for the next one.
    pub fn clear(&mut self) {
        match Arc::get_mut(&mut self.0) {
            Some(contents) => contents.clear(),
            None => *self = Self::new(),
        }
    }

    /// Whether it has no calls.
    pub fn is_empty(&self) -> bool {
        self.0.calls.is_empty()
    }

    /// Fills `shape`, closing any open subpath.
    #[inline]
    pub fn fill(&mut self, shape: &impl Shape, brush: impl Into<Paint>) -> DrawOptions<'_> {
        let contents = self.contents_mut();
        if let Some(Call::PushFilter(_)) = contents.calls.last() {
            contents.filtered_box = shapes::as_rounded_box(shape);
        }
        let region = contents.add_region(shape);
        contents.add_draw(region, Geometry::Path, None, brush.into())
    }

    /// Strokes `shape`. A subpath of no length shows its caps.
    #[inline]
    pub fn stroke(
        &mut self,
        shape: &impl Shape,
        stroke: &Stroke,
        brush: impl Into<Paint>,
    ) -> DrawOptions<'_> {
        let contents = self.contents_mut();
        let region = contents.add_region(shape);
        contents.add_draw(region, Geometry::Path, Some(stroke.into()), brush.into())
    }

    /// Fills `rect`, with corners of `radius`, as a Gaussian blur of that standard `deviation`
    /// would show it. This is the usual shadow of a box, and costs about what a gradient does.
    pub fn fill_blurred_rect(
        &mut self,
        rect: Rect,
        radius: f64,
        deviation: f64,
        color: Color,
    ) -> DrawOptions<'_> {
        if deviation == 0.0 && radius >= 0.0 {
            return self.fill(&rect.to_rounded_rect(radius), color);
        }
        let blurred = BlurredBox { rect, radius, deviation, color };
        self.fill(&blurred.bounds(), Paint::varying(Varying::BlurredBox(blurred)))
    }

    /// Fills `shape` with what lies beneath it, seen through `filter`, as frosted glass does.
    ///
    /// The filter's source is the picture as it would be if the scene ended here and its open
    /// layers were popped, with the background. Within a filtered layer or a pattern it is that
    /// layer or tile so far. The filter is in the shape's space, and sees nothing outside its
    /// region, so make that larger than the shape by three deviations of any blur.
    ///
    /// ```
    /// use windrule::Scene;
    /// use windrule::filter::{Effect, Filter, Input};
    /// use windrule::kurbo::{Rect, Vec2};
    /// use windrule::peniko::Color;
    ///
    /// let panel = Rect::new(20.0, 20.0, 220.0, 120.0);
    /// let mut frost = Filter::new(panel.inflate(24.0, 24.0));
    /// frost.add(Effect::Blur { input: Input::SOURCE, deviation: Vec2::splat(8.0) });
    ///
    /// let mut scene = Scene::new();
    /// scene.fill_backdrop(&panel.to_rounded_rect(12.0), &frost);
    /// scene.fill(&panel.to_rounded_rect(12.0), Color::WHITE).opacity(0.3);
    /// ```
    pub fn fill_backdrop(&mut self, shape: &impl Shape, filter: &Filter) -> DrawOptions<'_> {
        self.fill(shape, Paint::varying(Varying::Backdrop(filter.clone())))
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
        let contents = self.contents_mut();
        let (region, series) = (contents.add_region(shape), contents.series.add(series.clone()));
        contents.add_draw(region, Geometry::Instances(series), None, brush.into())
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
        let contents = self.contents_mut();
        let (region, series) = (contents.add_region(shape), contents.series.add(series.clone()));
        contents.add_draw(region, Geometry::Instances(series), Some(stroke.into()), brush.into())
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
        let contents = self.contents_mut();
        let (region, series) = (contents.add_region(&NO_PATH), contents.series.add(series.clone()));
        contents.add_draw(region, Geometry::Polyline(series), Some(stroke.into()), brush.into())
    }

    /// Opens a layer that shows only within `shape`.
    ///
    /// Equal clips that follow one another are merged, so clipping each path by itself is cheap.
    #[inline]
    pub fn push_clip(&mut self, shape: &impl Shape) -> ClipOptions<'_> {
        let contents = self.contents_mut();
        let region = contents.add_region(shape);
        contents.push_layer(Call::PushClip(region));
        ClipOptions(contents)
    }

    /// Opens a layer that is drawn by itself and then blended with `opacity`, from 0 to 1.
    pub fn push_group(&mut self, opacity: f32) -> GroupOptions<'_> {
        let contents = self.contents_mut();
        contents.push_layer(Call::PushGroup { opacity, mode: BlendMode::default() });
        match contents.calls.last_mut() {
            Some(Call::PushGroup { mode, .. }) => GroupOptions(mode),
            _ => unreachable!(),
        }
    }

    /// Opens a layer that is drawn by itself and then goes through `filter`.
    ///
    /// `transform` maps the filter's region and lengths into the scene. It does not move the
    /// layer's contents.
    ///
    /// A layer that only blurs one `Rect`, `RoundedRect` or `Circle` of one colour is drawn as
    /// [`fill_blurred_rect`](Self::fill_blurred_rect) draws.
    pub fn push_filter(&mut self, filter: &Filter, transform: Affine) {
        let contents = self.contents_mut();
        contents.push_filter(filter, transform);
        contents.filtered_box = None;
    }

    /// Makes the rest of the open group its mask: the group shows only as far as what follows
    /// is opaque, or bright.
    pub fn begin_mask(&mut self, kind: MaskKind) {
        self.contents_mut().begin_mask(Call::BeginMask(kind));
    }

    /// Closes the newest open clip, group or filter.
    #[inline]
    pub fn pop_layer(&mut self) {
        self.contents_mut().pop_layer();
    }

    /// Repeats the calls of `other` as they are now, mapped into this scene by `transform`.
    ///
    /// It takes the same time whatever the size of `other`, which a renderer keeps on the device
    /// from frame to frame. To change `other` without a copy, first clear the scenes that hold it.
    ///
    /// As with [`DrawOptions::transform`], a series is moved but its shapes keep their size.
    #[inline]
    pub fn append(&mut self, other: &Self, transform: Affine) {
        self.contents_mut().append(other, transform, &[]);
    }

    /// [`append`](Self::append), with a number of your own that [hit tests](Self::hit_test)
    /// report for all of `other`.
    pub fn append_with_id(&mut self, other: &Self, transform: Affine, id: u64) {
        self.contents_mut().append(other, transform, &[id]);
    }

    /// Fills glyphs as one path.
    #[cfg(feature = "text")]
    pub(crate) fn fill_placed(&mut self, glyphs: PlacedGlyphs, paint: Paint) -> DrawOptions<'_> {
        let contents = self.contents_mut();
        let (region, glyphs) = (contents.add_region(&NO_PATH), contents.glyphs.add(glyphs));
        contents.add_draw(region, Geometry::Glyphs(glyphs), None, paint)
    }

    #[inline]
    pub(crate) fn contents(&self) -> &Contents {
        &self.0
    }

    /// `Arc::make_mut`, without the atomic exchange that would take a quarter of a call's time.
    #[inline]
    fn contents_mut(&mut self) -> &mut Contents {
        if Arc::strong_count(&self.0) > 1 {
            return Arc::make_mut(&mut self.0);
        }
        fence(Ordering::Acquire);
        // SAFETY: No weak reference to contents is ever made, and this is the only strong one. The
        // fence orders the writes after other threads' last reads, as their drops released it.
        unsafe { &mut *Arc::as_ptr(&self.0).cast_mut() }
    }
}
