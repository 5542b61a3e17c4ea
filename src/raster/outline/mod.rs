//! Curves and strokes to vertices on the host: the CPU form of
//! `shaders/raster/common/outline.wgsl`.
//!
//! The CPU back end uses it for every path, and the encoder for strokes too wide for fixed point.

mod curve;
mod pen;

use kurbo::Vec2;

use super::records::TOLERANCE;
use super::records::style::BEVEL;

pub use curve::Curve;
pub use pen::{PIVOT, Pen, turns_away};

/// A gap between two sides narrower than this, in pixels, needs no join.
const SMOOTH_GAP: f64 = 0.02;
const ALONG_X: Vec2 = Vec2::new(1.0, 0.0);

/// Emits the vertices between a filled cubic's ends, in pixels from its start.
pub fn flatten(curve: &Curve, mut emit: impl FnMut(Vec2)) {
    let steps = curve::whole_steps(curve.steps(TOLERANCE));
    (1..steps).for_each(|step| emit(curve.point(f64::from(step) / f64::from(steps))));
}

/// The left side of one segment of a stroke, as the walk around the stroke meets it.
pub struct Side {
    /// As the path has it, whichever way the walk goes.
    pub curve: Curve,
    pub is_reversed: bool,
    /// The segment that the walk joins next, or `None` at a cap.
    pub following: Option<Curve>,
}

impl Side {
    /// Emits the side and its corner, in pixels from the curve's start. The next side's first
    /// vertex completes it. If nothing of it can show, its own first vertex is enough.
    pub fn outline(&self, pen: &Pen, is_visible: bool, emit: &mut impl FnMut(Vec2)) {
        let steps =
            if is_visible && self.curve.is_cubic { stroke_steps(pen, &self.curve) } else { 1 };
        let mut here = self.point_at(pen, 0, steps);
        emit(here.0 + pen.offset(here.1));
        if !is_visible {
            return;
        }

        if self.curve.is_cubic {
            for step in 1..=steps {
                let previous = std::mem::replace(&mut here, self.point_at(pen, step, steps));
                smooth_over(pen, previous, here, emit);
                if step < steps {
                    emit(here.0 + pen.offset(here.1));
                }
            }
        } else {
            here.0 = self.curve.chord() - here.0;
        }
        let (end, direction) = here;
        if let Some((after, shape)) = self.corner(pen, direction) {
            emit(end + pen.offset(direction));
            pen.corner(end, direction, after, shape, emit);
        }
    }

    /// The centre line's point and direction after some of its steps. Both sides get the same
    /// bits, so that they agree which of them draws the tip of a cusp.
    #[inline]
    fn point_at(&self, pen: &Pen, walked: u32, steps: u32) -> (Vec2, Vec2) {
        let (curve, step) = (&self.curve, if self.is_reversed { steps - walked } else { walked });
        let (centre, tangent) = match f64::from(step) / f64::from(steps) {
            0.0 => (Vec2::ZERO, curve.start_tangent()),
            1.0 => (curve.chord(), curve.end_tangent()),
            t => (curve.point(t), curve.tangent(t)),
        };
        let tangent = if tangent == Vec2::ZERO { curve.end_tangent() } else { tangent };
        let direction = pen.direction(tangent, ALONG_X);
        (centre, if self.is_reversed { -direction } else { direction })
    }

    fn as_walked(&self, curve: Curve) -> Curve {
        if self.is_reversed { curve.reversed() } else { curve }
    }

    /// The direction after the side's end and the shape of the turn, unless it is too slight.
    fn corner(&self, pen: &Pen, before: Vec2) -> Option<(Vec2, u32)> {
        let Some(following) = self.following else {
            return Some((-before, if self.is_reversed { pen.start_cap() } else { pen.end_cap() }));
        };
        let after = pen.direction(self.as_walked(following).start_tangent(), ALONG_X);
        if (after - before).length() <= (SMOOTH_GAP / pen.radius).min(0.1) {
            return None;
        }
        if turns_away(before, after) {
            return Some((after, pen.join()));
        }
        // Between long lines a short cut stays under both, and darkens the corner less.
        let is_long_line = |curve: Curve| {
            !curve.is_cubic && pen.in_pen_space(curve.chord()).length() > -2.0 * before.cross(after)
        };
        let is_covered =
            before.dot(after) > 0.0 && is_long_line(self.curve) && is_long_line(following);
        Some((after, if is_covered { BEVEL } else { PIVOT }))
    }
}

/// Enough steps for the centre line, and for the turning that the control polygon allows.
fn stroke_steps(pen: &Pen, curve: &Curve) -> u32 {
    let first = pen.direction(curve.start_tangent(), ALONG_X);
    let middle = pen.direction(curve.legs[1], first);
    let last = pen.direction(curve.end_tangent(), first);
    // A chord is shorter than its angle, and the turning is seldom even.
    let turning = 1.25 * ((middle - first).length() + (last - middle).length());
    let tolerance = (TOLERANCE - pen.slack * pen.radius).max(0.5 * TOLERANCE);
    curve::whole_steps(curve.steps(tolerance).max(turning / pen.step_angle))
}

/// One edge serves a step unless the curve turns sharply in it, or bends tighter than the pen so
/// that the side runs backwards. Then the pen turns on the spot, goes straight, and turns again.
fn smooth_over(
    pen: &Pen,
    (start, before): (Vec2, Vec2),
    (end, after): (Vec2, Vec2),
    emit: &mut impl FnMut(Vec2),
) {
    let along = pen.direction(end - start, before);
    let swerve = (along - before).length_squared().max((after - along).length_squared()).sqrt();
    let advance = pen.in_pen_space(end - start).dot(along) + along.cross(after - before);
    if swerve > 0.6 * pen.step_angle || advance < 0.0 {
        pen.turn_on_the_spot(start, before, along, emit);
        pen.turn_on_the_spot(end, along, after, emit);
    }
}
