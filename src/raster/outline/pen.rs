//! The CPU form of `shaders/raster/common/pen.wgsl`.

use kurbo::{Affine, Vec2};

use super::curve::whole_steps;
use crate::raster::records::TOLERANCE;
use crate::raster::records::style::{
    END_CAP_SHIFT, JOIN_SHIFT, MITER, ROUND, SQUARE, START_CAP_SHIFT,
};

/// Not a join that callers choose: the inner side of a corner goes through its centre.
pub const PIVOT: u32 = 4;
/// A square join, which unlike a square cap is a mitre that is cut off at its limit.
const CLIPPED_MITER: u32 = 5;

/// The ellipse that draws a stroke. Directions are unit vectors in pen space, where it is the
/// unit circle.
pub struct Pen {
    to_pixels: Affine,
    from_pixels: Affine,
    /// Its longer half axis, in pixels.
    pub radius: f64,
    /// The part of the tolerance that its arcs may use, relative to the radius.
    pub slack: f64,
    /// The widest angle that one edge of its outline may span.
    pub step_angle: f64,
    miter_limit: f64,
    style: u32,
}

impl Pen {
    /// `axes` turns the unit circle into the pen. Its translation is ignored.
    pub fn new(axes: Affine, miter_limit: f64, style: u32) -> Self {
        let [a, b, c, d, ..] = axes.as_coeffs();
        // Mirroring leaves the ellipse as it is, and keeps every stroke wound the same way.
        let (a, b) = if axes.determinant() < 0.0 { (-a, -b) } else { (a, b) };
        let to_pixels = Affine::new([a, b, c, d, 0.0, 0.0]);
        let radius = Self::radius_of(axes);
        // Hairlines keep their width within 3%, since their width is their darkness.
        let slack = (0.5 * TOLERANCE / radius).clamp(1e-6, 0.03);
        let step_angle = (8.0 * slack).sqrt();
        Self {
            to_pixels,
            from_pixels: to_pixels.inverse(),
            radius,
            slack,
            step_angle,
            miter_limit,
            style,
        }
    }

    /// The longer half axis of the ellipse that `axes` makes of the unit circle.
    pub fn radius_of(axes: Affine) -> f64 {
        let [a, b, c, d, ..] = axes.as_coeffs();
        0.5 * (Vec2::new(a + d, b - c).length() + Vec2::new(a - d, b + c).length())
    }

    pub fn join(&self) -> u32 {
        let shape = (self.style >> JOIN_SHIFT) & 3;
        if shape == SQUARE { CLIPPED_MITER } else { shape }
    }

    pub fn start_cap(&self) -> u32 {
        (self.style >> START_CAP_SHIFT) & 3
    }

    pub fn end_cap(&self) -> u32 {
        (self.style >> END_CAP_SHIFT) & 3
    }

    /// How far from the centre line the stroke can change a pixel.
    pub fn reach(&self) -> f64 {
        1.0 + self.radius * (self.miter_limit * self.miter_limit + 1.0).sqrt()
    }

    pub fn in_pen_space(&self, vector: Vec2) -> Vec2 {
        (self.from_pixels * vector.to_point()).to_vec2()
    }

    /// The direction of a vector in pixels, or `fallback` if it has none.
    #[inline]
    pub fn direction(&self, vector: Vec2, fallback: Vec2) -> Vec2 {
        let vector = self.in_pen_space(vector);
        let length = vector.length();
        if length.is_normal() { vector / length } else { fallback }
    }

    /// From the centre line to the stroke's left side, in pixels.
    pub fn offset(&self, direction: Vec2) -> Vec2 {
        (self.to_pixels * (-direction.turn_90()).to_point()).to_vec2()
    }

    /// Emits the vertices that lie between the left side's points for `before` and `after`.
    pub fn corner(
        &self,
        centre: Vec2,
        before: Vec2,
        after: Vec2,
        shape: u32,
        emit: &mut impl FnMut(Vec2),
    ) {
        let mut emit_towards = |direction| emit(centre + self.offset(direction));
        let (across, sum) = (before.turn_90(), before + after);
        match shape {
            // A single edge spans a slight turn, and most turns are slight.
            ROUND if (after - before).length() > 0.98 * self.step_angle => {
                let angle = before.cross(after).abs().atan2(before.dot(after));
                let steps = whole_steps(angle / self.step_angle);
                let (sin, cos) = (angle / f64::from(steps)).sin_cos();
                let mut direction = before;
                for _ in 1..steps {
                    direction = cos * direction + sin * direction.turn_90();
                    emit_towards(direction);
                }
            }
            MITER | CLIPPED_MITER if sum.length() * self.miter_limit >= 2.0 => {
                emit_towards(sum * (2.0 / sum.length_squared()))
            }
            SQUARE | CLIPPED_MITER => {
                let to_limit =
                    (2.0 * self.miter_limit - sum.length()) / (after - before).length().max(1e-6);
                let run_on = if shape == SQUARE { 1.0 } else { to_limit };
                [before + run_on * across, after - run_on * after.turn_90()]
                    .into_iter()
                    .for_each(emit_towards);
            }
            PIVOT => emit_towards(Vec2::ZERO),
            _ => {}
        }
    }

    /// Emits the left side's whole way from `before` to `after`, both ends included.
    pub fn turn_on_the_spot(
        &self,
        centre: Vec2,
        before: Vec2,
        after: Vec2,
        emit: &mut impl FnMut(Vec2),
    ) {
        let [first, last] = [before, after].map(|direction| centre + self.offset(direction));
        emit(first);
        if turns_away(before, after) {
            self.corner(centre, before, after, ROUND, emit);
        } else {
            // An inner side would sweep its fan backwards and cancel other parts of the stroke,
            // so it goes to the far end by way of the centre, sweeps forwards, and returns.
            [centre, last].into_iter().for_each(&mut *emit);
            self.corner(centre, after, before, ROUND, emit);
            [first, centre].into_iter().for_each(&mut *emit);
        }
        emit(last);
    }
}

/// Whether the left side is the outer one. Both sides of a full about-turn are.
pub fn turns_away(before: Vec2, after: Vec2) -> bool {
    before.cross(after) > if before.dot(after) < 0.0 { -1e-5 } else { 0.0 }
}
