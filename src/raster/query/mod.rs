//! What a scene covers, found on the host: its bounds, and the draws at a point.

mod footprint;
mod ink;
mod walk;

use kurbo::{Affine, Point, Rect};

use self::footprint::Footprint;
use self::walk::{Visit, Visitor, walk};
use super::encode::UNBOUNDED;
use crate::Scene;
use crate::scene::bounds::{NO_BOUNDS, intersect, is_empty, transformed, union};

pub use ink::ink_bounds;

/// A draw that covers a point.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// Which call drew it, counted as [`Error::InvalidScene`](crate::Error::InvalidScene) counts.
    pub index: usize,
    /// The ids of the [appends](Scene::append_with_id) that it lies within, from the outermost on,
    /// and then [its own](crate::DrawOptions::id). Those that have none are left out.
    pub ids: Vec<u64>,
    /// From its path's space to the point's.
    pub transform: Affine,
}

impl Hit {
    /// Its own id, or else that of the innermost append around it that has one.
    pub fn id(&self) -> Option<u64> {
        self.ids.last().copied()
    }
}

/// How [`Scene::hits`] reads its point.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct HitOptions {
    /// From the scene to the point's space, as in [`RenderOptions`](crate::RenderOptions).
    /// Non-scaling strokes are measured there.
    pub view: Affine,
    /// How far from the point a draw may be, in the point's space. Clips must hold the point itself.
    pub tolerance: f64,
}

impl HitOptions {
    /// The point is in the scene's space, and must be covered.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets [`view`](Self::view).
    #[must_use]
    pub fn with_view(self, view: Affine) -> Self {
        Self { view, ..self }
    }

    /// Sets [`tolerance`](Self::tolerance).
    #[must_use]
    pub fn with_tolerance(self, tolerance: f64) -> Self {
        Self { tolerance, ..self }
    }
}

impl Scene {
    /// The topmost draw whose fill or stroke covers `point` within its clips.
    ///
    /// Only geometry counts, as in SVG: a transparent, masked or filtered draw is hit where its
    /// shape is, and a blurred rectangle within its sharp outline. Masks themselves, draws from a
    /// [`Series`](crate::Series), and calls that cannot be drawn are never hit. The time goes with
    /// the number of calls, those of appended scenes included.
    ///
    /// ```
    /// use windrule::Scene;
    /// use windrule::kurbo::{Circle, Rect};
    /// use windrule::peniko::color::palette::css;
    ///
    /// let mut scene = Scene::new();
    /// scene.fill(&Rect::new(0.0, 0.0, 100.0, 100.0), css::WHITE).id(1);
    /// scene.fill(&Circle::new((50.0, 50.0), 20.0), css::RED).id(2);
    /// let id_at = |x, y| scene.hit_test((x, y))?.id();
    /// assert_eq!([id_at(50.0, 60.0), id_at(32.0, 32.0), id_at(-1.0, 0.0)], [Some(2), Some(1), None]);
    /// ```
    pub fn hit_test(&self, point: impl Into<Point>) -> Option<Hit> {
        self.hits(point, &HitOptions::new()).into_iter().next()
    }

    /// Every draw that [`hit_test`](Self::hit_test) could find, from the topmost down.
    pub fn hits(&self, point: impl Into<Point>, options: &HitOptions) -> Vec<Hit> {
        let (point, tolerance) = (point.into(), options.tolerance.max(0.0));
        let mut picker = Picker { point, tolerance, hits: Vec::new() };
        walk(self, options.view, (), &mut picker);
        picker.hits.reverse();
        picker.hits
    }

    /// A box around all that the scene can paint, or `None` if that is nothing.
    ///
    /// It fits curves and strokes closely. A clip counts as its box, a filtered layer as its region,
    /// a dashed stroke as a solid one, and a pixel as a unit. Draws from a [`Series`](crate::Series)
    /// are left out, and an inverted draw outside any clip makes it infinite.
    pub fn bounds(&self) -> Option<Rect> {
        self.measure(None)
    }

    /// [`bounds`](Self::bounds) for the draws and appended scenes that have this id.
    pub fn bounds_of(&self, id: u64) -> Option<Rect> {
        self.measure(Some(id))
    }

    fn measure(&self, id: Option<u64>) -> Option<Rect> {
        let mut measurer = Measurer { id, bounds: NO_BOUNDS };
        walk(self, Affine::IDENTITY, Limit { clip: UNBOUNDED, filtered: None }, &mut measurer);
        let Rect { x0, y0, x1, y1 } = Some(measurer.bounds).filter(|bounds| !is_empty(*bounds))?;
        let [x0, y0, x1, y1] = [x0, y0, x1, y1]
            .map(|it| if it.abs() < UNBOUNDED.x1 { it } else { it * f64::INFINITY });
        Some(Rect { x0, y0, x1, y1 })
    }
}

struct Picker {
    point: Point,
    tolerance: f64,
    hits: Vec<Hit>,
}

impl Visitor for Picker {
    type Layer = ();

    fn clip(&mut self, (): (), clip: &Footprint<'_>) -> Option<()> {
        clip.covers(self.point, 0.0).then_some(())
    }

    fn filter(&mut self, (): (), region: Rect, transform: Affine) -> Option<()> {
        region.abs().contains(transform.inverse() * self.point).then_some(())
    }

    fn draw(&mut self, (): (), draw: &Visit<'_>) {
        if draw.footprint.covers(self.point, self.tolerance) {
            self.hits.push(Hit {
                index: draw.index(),
                ids: draw.ids().collect(),
                transform: draw.footprint.transform,
            });
        }
    }
}

struct Measurer {
    id: Option<u64>,
    bounds: Rect,
}

#[derive(Clone, Copy)]
struct Limit {
    clip: Rect,
    /// What the outermost open filter can paint.
    filtered: Option<Rect>,
}

impl Visitor for Measurer {
    type Layer = Limit;

    fn clip(&mut self, outer: Limit, clip: &Footprint<'_>) -> Option<Limit> {
        Some(Limit { clip: intersect(outer.clip, clip.bounds()), ..outer })
    }

    fn filter(&mut self, outer: Limit, region: Rect, transform: Affine) -> Option<Limit> {
        let filtered =
            outer.filtered.unwrap_or(intersect(outer.clip, transformed(region.abs(), transform)));
        // It can flood its region with no draw in it.
        if self.id.is_none() {
            self.bounds = union(self.bounds, filtered);
        }
        Some(Limit { filtered: Some(filtered), ..outer })
    }

    fn draw(&mut self, limit: Limit, draw: &Visit<'_>) {
        let is_wanted = self.id.is_none_or(|id| draw.ids().any(|other| other == id));
        if is_wanted
            && !self.bounds.contains_rect(intersect(draw.footprint.loose_bounds(), limit.clip))
        {
            let own =
                limit.filtered.unwrap_or_else(|| intersect(draw.footprint.bounds(), limit.clip));
            self.bounds = union(self.bounds, own);
        }
    }
}
