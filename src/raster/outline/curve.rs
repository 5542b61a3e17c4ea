//! The CPU form of `shaders/raster/common/curve.wgsl`.

use kurbo::{Point, Rect, Vec2};

const MAX_STEPS: f64 = 16384.0;

/// A cubic as the three legs of its control polygon. A line has only the first.
#[derive(Clone, Copy)]
pub struct Curve {
    pub legs: [Vec2; 3],
    pub is_cubic: bool,
}

impl Curve {
    pub fn line(chord: Vec2) -> Self {
        Self { legs: [chord, Vec2::ZERO, Vec2::ZERO], is_cubic: false }
    }

    pub fn cubic(legs: [Vec2; 3]) -> Self {
        Self { legs, is_cubic: true }
    }

    /// The point at `t`, relative to the start.
    #[inline]
    pub fn point(&self, t: f64) -> Vec2 {
        let [a, b, c] = self.legs;
        t * ((3.0 + t * (t - 3.0)) * a + t * ((3.0 - 2.0 * t) * b + t * c))
    }

    #[inline]
    pub fn tangent(&self, t: f64) -> Vec2 {
        let [a, b, c] = self.legs;
        a.lerp(b, t).lerp(b.lerp(c, t), t)
    }

    pub fn chord(&self) -> Vec2 {
        self.legs[0] + self.legs[1] + self.legs[2]
    }

    #[inline]
    pub fn start_tangent(&self) -> Vec2 {
        self.legs.into_iter().find(|&leg| leg != Vec2::ZERO).unwrap_or_default()
    }

    #[inline]
    pub fn end_tangent(&self) -> Vec2 {
        self.legs.into_iter().rfind(|&leg| leg != Vec2::ZERO).unwrap_or_default()
    }

    /// The box around the control polygon, if it begins at `start`.
    #[inline]
    pub fn control_box(&self, start: Point) -> Rect {
        let [a, b, c] = self.legs;
        Rect::from_points(start, start + a).union_pt(start + a + b).union_pt(start + a + b + c)
    }

    /// Wang's bound on the number of equal steps in `t` that keep chords within `tolerance`.
    #[inline]
    pub fn steps(&self, tolerance: f64) -> f64 {
        let [a, b, c] = self.legs;
        let bend = (b - a).length_squared().max((c - b).length_squared()).sqrt();
        (0.75 * bend / tolerance).sqrt()
    }
}

#[inline]
pub fn whole_steps(steps: f64) -> u32 {
    let steps = steps.min(MAX_STEPS);
    let whole = steps as u32;
    (whole + u32::from(f64::from(whole) < steps)).max(1)
}
