//! Checking a stroke, and tracing its centre line.

use kurbo::{Affine, Cap, Join, PathSeg, Rect, Vec2};

use super::anchor::MAX_REACH;
use super::check_finite;
use super::contour::{Contours, trace};
use super::dash::{Dasher, Window, hull_length};
use crate::SceneFault;
use crate::raster::outline::Pen;
use crate::raster::records::{self, split_affine, style};
use crate::scene::{Elements, StrokeRef};

/// How many dashes one scene may have in and around the frame. Those far from it are not made.
pub const MAX_DASHES: u64 = 4_000_000;
/// What an error calls that limit.
pub const DASHES: &str = "dashes in a scene";

/// A mitre longer than this many half widths is lost in rounding, and becomes a bevel.
const MAX_MITER_LIMIT: f64 = 1e5;
/// A pen with less area than this, in square units, draws nothing that could show.
const MIN_PEN_AREA: f64 = 1e-16;
/// The length that gives a dash of no length its direction, in the block's units.
const DOT_LENGTH: f64 = 1e-5;

/// A valid stroke, with its pen in the block's space.
pub struct StrokeStyle<'a> {
    stroke: StrokeRef<'a>,
    /// Whether its dashes are measured after the path is transformed.
    is_non_scaling: bool,
    axes: Affine,
    miter_limit: f64,
    style: u32,
    reach: f64,
}

impl<'a> StrokeStyle<'a> {
    #[inline]
    pub fn new(
        stroke: StrokeRef<'a>,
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
        Ok(Self { stroke, is_non_scaling: false, axes, miter_limit, style, reach })
    }

    /// A stroke in pixels. With the most units that a `pixel` spans, the device keeps it so under
    /// any view; without, the block's units must be pixels.
    pub fn non_scaling(
        stroke: StrokeRef<'a>,
        clips_miters: bool,
        pixel: Option<f64>,
    ) -> Result<Self, SceneFault> {
        let mut style = Self::new(stroke, clips_miters, Affine::IDENTITY)?;
        style.is_non_scaling = true;
        if let Some(pixel) = pixel {
            (style.style, style.reach) = (style.style | style::NON_SCALING, style.reach * pixel);
        }
        Ok(style)
    }

    /// No less than the [`reach`](Self::reach) that a stroke would have, and quicker to find.
    #[inline]
    pub fn most_reach(stroke: StrokeRef<'_>, transform: Affine) -> f64 {
        let [a, b, c, d, ..] = transform.as_coeffs().map(f64::abs);
        let miter = if stroke.join == Join::Miter { stroke.miter_limit } else { 1.0 };
        0.5 * stroke.width * (a.max(d) + b.max(c)) * (miter.clamp(1.0, MAX_MITER_LIMIT) + 0.5)
    }

    pub fn pen(&self) -> Pen {
        Pen::new(self.axes, self.miter_limit, self.style)
    }

    /// Adds the stroke to its draw. Strokes overlap themselves, so they always fill non-zero.
    #[inline]
    pub fn describe(&self, draw: &mut records::Draw) {
        draw.matrix = split_affine(self.axes).0;
        draw.miter_limit = self.miter_limit as f32;
        let is_stroked = if self.is_wide() { 0 } else { style::STROKED };
        draw.style = draw.style & !style::EVEN_ODD | self.style | is_stroked;
    }

    /// Whether it reaches too far for the device, so that the host outlines it.
    pub fn is_wide(&self) -> bool {
        self.reach > MAX_REACH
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

    /// About how many dashes the path makes in `seen`, found without making them.
    pub fn count_dashes(&self, elements: Elements<'_>, transform: Affine, seen: Rect) -> u64 {
        let ((before, window), pattern) = (self.window(transform, seen), self.stroke.dash_pattern);
        let mut seen = SeenLength(window, 0.0);
        trace(elements, before, false, &mut seen);
        (seen.1 / pattern.iter().sum::<f64>() * 0.5 * pattern.len() as f64) as u64
    }

    /// Hands the centre line of a path, or of its dashes in `seen`, to `out`.
    #[inline]
    pub fn trace(
        &self,
        elements: Elements<'_>,
        transform: Affine,
        seen: Rect,
        out: &mut impl Contours,
    ) {
        if !self.is_dashed() {
            return trace(elements, transform, false, out);
        }
        let (before, window) = self.window(transform, seen);
        let pattern = self.dash_pattern(window.transform);
        trace(
            elements,
            before,
            false,
            &mut Dasher::new(&pattern, self.stroke.dash_offset, window, out),
        );
    }

    /// The transform to the space where dashes are measured, and what is seen from there.
    fn window(&self, transform: Affine, seen: Rect) -> (Affine, Window) {
        let (before, transform) = if self.is_non_scaling {
            (transform, Affine::IDENTITY)
        } else {
            (Affine::IDENTITY, transform)
        };
        (before, Window { transform, seen, period: self.stroke.dash_pattern.iter().sum() })
    }

    /// A dash and a gap in turn, where every dash is long enough to have a direction.
    fn dash_pattern(&self, transform: Affine) -> Vec<f64> {
        let mut pattern = self.stroke.dash_pattern.repeat(1 + self.stroke.dash_pattern.len() % 2);
        let dot = DOT_LENGTH / transform.determinant().abs().sqrt();
        for [dash, gap] in pattern.as_chunks_mut().0 {
            if *dash == 0.0 && *gap > dot {
                (*dash, *gap) = (dot, *gap - dot);
            }
        }
        pattern
    }
}

/// Adds up no less than the length of a path within a window.
struct SeenLength(Window, f64);

impl Contours for SeenLength {
    fn segment(&mut self, segment: PathSeg) {
        self.0.split(segment, &mut |part, is_seen| {
            self.1 += if is_seen { hull_length(part) } else { 0.0 }
        });
    }

    fn end(&mut self, _: bool) {}
}
