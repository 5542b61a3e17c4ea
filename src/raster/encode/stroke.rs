//! Checking a stroke, dashing it, and the order of the walk around it.

use kurbo::{Affine, Cap, Join, PathEl, Stroke, Vec2};

use super::check_finite;
use crate::SceneFault;
use crate::raster::outline::Pen;
use crate::raster::records::{self, split_affine, style};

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
    pub pen: Pen,
}

impl<'a> StrokeStyle<'a> {
    pub fn new(
        stroke: &'a Stroke,
        clips_miters: bool,
        transform: Affine,
    ) -> Result<Self, SceneFault> {
        check_finite(stroke.width.is_finite() && stroke.miter_limit.is_finite(), "stroke")?;
        check_finite(
            stroke.dash_offset.is_finite() && stroke.dash_pattern.iter().sum::<f64>().is_finite(),
            "dash pattern",
        )?;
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
        let pen = Pen::new(axes, miter_limit, style);
        check_finite(pen.radius.is_finite(), "stroke")?;
        Ok(Self { stroke, transform, axes, miter_limit, style, pen })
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
        self.pen.radius * self.miter_limit.hypot(1.0)
    }

    pub fn is_dashed(&self) -> bool {
        self.stroke.dash_pattern.iter().any(|&length| length > 0.0)
    }

    /// About how many dashes the path makes, found without making them.
    pub fn count_dashes(&self, elements: &[PathEl]) -> u64 {
        if !self.is_dashed() || !matches!(elements.first(), Some(PathEl::MoveTo(_))) {
            return 0;
        }
        let control_polygons = kurbo::segments(elements.iter().copied()).map(|segment| {
            let cubic = segment.to_cubic();
            cubic.p0.distance(cubic.p1) + cubic.p1.distance(cubic.p2) + cubic.p2.distance(cubic.p3)
        });
        let (length, pattern) = (control_polygons.sum::<f64>(), &self.stroke.dash_pattern);
        // A path that is not finite gets its own error later.
        let length = if elements.iter().all(PathEl::is_finite) { length } else { 0.0 };
        (length / pattern.iter().sum::<f64>() * 0.5 * pattern.len() as f64) as u64
    }

    /// The dashes of a path, in the path's own space.
    pub fn dashes(&self, elements: &[PathEl]) -> Vec<PathEl> {
        let mut pattern = self.stroke.dash_pattern.repeat(1 + self.stroke.dash_pattern.len() % 2);
        let dot = DOT_LENGTH / self.transform.determinant().abs().sqrt();
        for [dash, gap] in pattern.as_chunks_mut().0 {
            if *dash == 0.0 && *gap > dot {
                (*dash, *gap) = (dot, *gap - dot);
            }
        }
        kurbo::dash(elements.iter().copied(), self.stroke.dash_offset, &pattern).collect()
    }
}

/// One side of one segment in the walk around a stroke.
pub struct Stride {
    pub segment: usize,
    pub is_reversed: bool,
    /// The segment that it joins, or `None` at a cap.
    pub following: Option<usize>,
    /// Whether the outline closes after it.
    pub is_last: bool,
}

/// Forwards along `count` segments and then back: one outline for an open contour, two otherwise.
pub fn walk(count: usize, is_closed: bool) -> impl Iterator<Item = Stride> {
    let forwards = (0..count).map(move |segment| {
        let is_end = segment + 1 == count;
        let following = if is_end { is_closed.then_some(0) } else { Some(segment + 1) };
        Stride { segment, is_reversed: false, following, is_last: is_end && is_closed }
    });
    let back = (0..count).rev().map(move |segment| {
        let following = segment.checked_sub(1).or(is_closed.then_some(count - 1));
        Stride { segment, is_reversed: true, following, is_last: segment == 0 }
    });
    forwards.chain(back)
}
