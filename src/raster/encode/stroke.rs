//! Checking a stroke, and tracing its centre line.

use kurbo::{Affine, Cap, Join, Stroke, Vec2};

use super::check_finite;
use super::contour::{Contours, trace};
use super::dash::Dasher;
use crate::SceneFault;
use crate::raster::outline::Pen;
use crate::raster::records::{self, split_affine, style};
use crate::scene::{Elements, Verb};

/// How many dashes one scene may have.
pub const MAX_DASHES: u64 = 4_000_000;

/// A mitre longer than this many half widths is lost in rounding, and becomes a bevel.
const MAX_MITER_LIMIT: f64 = 1e5;
/// A pen with less area than this, in square units, draws nothing that could show.
const MIN_PEN_AREA: f64 = 1e-16;
/// The length that gives a dash of no length its direction, in the encoding's units.
const DOT_LENGTH: f64 = 1e-5;

/// A valid stroke, with its pen in the encoding's space.
pub struct StrokeStyle<'a> {
    stroke: &'a Stroke,
    transform: Affine,
    axes: Affine,
    miter_limit: f64,
    style: u32,
    reach: f64,
}

impl<'a> StrokeStyle<'a> {
    pub fn new(
        stroke: &'a Stroke,
        clips_miters: bool,
        transform: Affine,
    ) -> Result<Self, SceneFault> {
        check_finite(stroke.width.is_finite() && stroke.miter_limit.is_finite(), "stroke")?;
        // An odd number of lengths is gone through twice.
        let period = 2.0 * stroke.dash_pattern.iter().sum::<f64>();
        check_finite(stroke.dash_offset.is_finite() && period.is_finite(), "dash pattern")?;
        if stroke.width < 0.0 {
            return Err(SceneFault::Negative("stroke width"));
        }
        if stroke.dash_pattern.iter().any(|&length| length < 0.0) {
            return Err(SceneFault::Negative("dash length"));
        }
        let cap = |cap| match cap {
            Cap::Butt => style::BEVEL,
            Cap::Round => style::ROUND,
            Cap::Square => style::SQUARE,
        };
        let (join, miter_limit) = match stroke.join {
            Join::Bevel => (style::BEVEL, 1.0),
            Join::Round => (style::ROUND, 1.0),
            Join::Miter => (
                if clips_miters { style::SQUARE } else { style::MITER },
                stroke.miter_limit.clamp(1.0, MAX_MITER_LIMIT),
            ),
        };
        let style = join << style::JOIN_SHIFT
            | cap(stroke.start_cap) << style::START_CAP_SHIFT
            | cap(stroke.end_cap) << style::END_CAP_SHIFT;
        let axes = transform.with_translation(Vec2::ZERO).pre_scale(0.5 * stroke.width);
        let radius = Pen::radius_of(axes);
        check_finite(radius.is_finite(), "stroke")?;
        let reach = radius * (miter_limit * miter_limit + 1.0).sqrt();
        Ok(Self { stroke, transform, axes, miter_limit, style, reach })
    }

    pub fn pen(&self) -> Pen {
        Pen::new(self.axes, self.miter_limit, self.style)
    }

    /// Adds the stroke to its draw. Strokes overlap themselves, so they always fill non-zero.
    pub fn describe(&self, draw: &mut records::Draw) {
        draw.pen = split_affine(self.axes).0;
        draw.miter_limit = self.miter_limit as f32;
        draw.style = draw.style & !style::EVEN_ODD | self.style;
    }

    pub fn has_width(&self) -> bool {
        self.axes.determinant().abs() > MIN_PEN_AREA
    }

    /// How far the stroke can lie from its centre line.
    pub fn reach(&self) -> f64 {
        self.reach
    }

    pub fn is_dashed(&self) -> bool {
        self.stroke.dash_pattern.iter().any(|&length| length > 0.0)
    }

    /// About how many dashes the path makes, found without making them.
    pub fn count_dashes(&self, elements: Elements<'_>) -> u64 {
        if !self.is_dashed() || elements.verbs.first() != Some(&Verb::Move) {
            return 0;
        }
        let control_polygons = kurbo::segments(elements).map(|segment| {
            let cubic = segment.to_cubic();
            cubic.p0.distance(cubic.p1) + cubic.p1.distance(cubic.p2) + cubic.p2.distance(cubic.p3)
        });
        let (length, pattern) = (control_polygons.sum::<f64>(), &self.stroke.dash_pattern);
        // A path that is not finite gets its own error later.
        let length =
            if elements.points.iter().all(|point| point.is_finite()) { length } else { 0.0 };
        (length / pattern.iter().sum::<f64>() * 0.5 * pattern.len() as f64) as u64
    }

    /// Hands the centre line of a path, or of its dashes, to `out`.
    pub fn trace(&self, elements: Elements<'_>, transform: Affine, out: &mut impl Contours) {
        if !self.has_width() {
            return;
        }
        if !self.is_dashed() {
            return trace(elements, transform, false, out);
        }
        let pattern = self.dash_pattern();
        let mut dasher = Dasher::new(&pattern, self.stroke.dash_offset, transform, out);
        trace(elements, Affine::IDENTITY, false, &mut dasher);
    }

    /// A dash and a gap in turn, where every dash is long enough to have a direction.
    fn dash_pattern(&self) -> Vec<f64> {
        let mut pattern = self.stroke.dash_pattern.repeat(1 + self.stroke.dash_pattern.len() % 2);
        let dot = DOT_LENGTH / self.transform.determinant().abs().sqrt();
        for [dash, gap] in pattern.as_chunks_mut().0 {
            if *dash == 0.0 && *gap > dot {
                (*dash, *gap) = (dot, *gap - dot);
            }
        }
        pattern
    }
}
