//! The space in which a scene is encoded.
//!
//! Devices have only `f32` and 32-bit integers, which cannot hold both a far-away point and a
//! fraction of a pixel. So the host, in `f64`, moves the scene into a space that is close to the
//! frame's and trims off what lies far outside it. Nearby views share that space, and so share the
//! encoding. It depends on the view alone, so a picture never depends on the frames before it.

use kurbo::{Affine, Rect, Size, Vec2};

use crate::Scene;

/// One space serves scales up to this factor apart.
const SCALE_STEP: f64 = 8.0;
/// Images are shrunk to suit the space, so it must stay closer to the view.
const IMAGE_SCALE_STEP: f64 = 2.0;
/// One space serves frames whose centres are up to this many units apart.
const ORIGIN_STEP: f64 = 8192.0;
/// A view that stretches one axis more than this against the other gets a space of its own.
const MAX_STRETCH: f64 = 1.25;

/// Every frame that shares a space lies within this box, with room for [`MAX_REACH`].
pub const NEAR: Rect = square(49_152.0);
/// Encoded geometry lies within this box. Under any of its views that is within 2¹⁹ pixels of
/// the frame, which fixed point can hold.
pub const GUARD: Rect = square(65_536.0);
/// The device outlines strokes that reach at most this far from their centre line.
pub const MAX_REACH: f64 = 4096.0;

const fn square(half_side: f64) -> Rect {
    Rect::new(-half_side, -half_side, half_side, half_side)
}

/// A view as two steps.
#[derive(Clone, Copy)]
pub struct SplitView {
    /// From the scene to the encoding's space. The host applies it once.
    pub anchor: Affine,
    /// From there to pixels. The device applies it in every frame.
    pub rest: Affine,
}

impl SplitView {
    pub fn new(view: Affine, frame: Size, scene: &Scene) -> Self {
        let scale_step = if scene.has_images() { IMAGE_SCALE_STEP } else { SCALE_STEP };
        let shared = Self::shared(view, frame, scale_step).filter(|_| !scene.has_surfaces());
        shared.unwrap_or(Self { anchor: view, rest: Affine::IDENTITY })
    }

    fn shared(view: Affine, frame: Size, scale_step: f64) -> Option<Self> {
        let [a, b, c, d, ..] = view.as_coeffs();
        let (turning, mirroring) =
            (Vec2::new(a + d, b - c).length(), Vec2::new(a - d, b + c).length());
        let (longer, shorter) = (0.5 * (turning + mirroring), 0.5 * (turning - mirroring).abs());
        if !view.determinant().is_normal() || longer > MAX_STRETCH * shorter {
            return None;
        }
        // A power of two scales without rounding.
        let scale = scale_step.powi((longer * shorter).sqrt().log(scale_step).round() as i32);
        let from_scaled = view.pre_scale(1.0 / scale);
        let centre = from_scaled.inverse() * frame.to_rect().center();
        let origin = (centre.to_vec2() / ORIGIN_STEP).round() * ORIGIN_STEP;
        let split = Self {
            anchor: Affine::scale(scale).then_translate(-origin),
            rest: from_scaled.pre_translate(origin),
        };
        // So far out that even f64 cannot place the origin, the bounds above would not hold.
        (origin.length() < 1e15).then_some(split)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::raster::MAX_FRAME_SIDE;

    #[test]
    fn every_view_keeps_the_frame_near_and_the_guard_within_fixed_point() {
        let frame = Size::new(MAX_FRAME_SIDE.into(), MAX_FRAME_SIDE.into());
        let reach = Vec2::new(MAX_REACH, MAX_REACH);
        for step in 0..20_000 {
            let n = f64::from(step);
            let view = Affine::rotate(n)
                .pre_scale_non_uniform(1.0, 1.0 + (n * 0.37).fract() * 0.3)
                .pre_rotate(n * 1.7)
                .then_scale((n * 1e-3 - 10.0).exp())
                .then_translate(Vec2::from_angle(n * 0.61) * n * 9.0);
            let SplitView { rest, .. } = SplitView::new(view, frame, &Scene::new());
            let seen = rest.inverse().transform_rect_bbox(frame.to_rect());
            assert!(NEAR.contains_rect(seen.inflate(reach.x, reach.y)), "{view:?} sees {seen:?}");
            let drawn = rest.transform_rect_bbox(GUARD.inflate(reach.x, reach.y));
            assert!(square(524_288.0).contains_rect(drawn), "{view:?} draws to {drawn:?}");
        }
    }

    #[test]
    fn nearby_views_share_an_anchor() {
        let anchor = |view| SplitView::new(view, Size::new(2048.0, 2048.0), &Scene::new()).anchor;
        assert_eq!(anchor(Affine::IDENTITY), Affine::IDENTITY);
        assert_eq!(
            anchor(Affine::rotate(0.2).then_scale(2.0).then_translate((300.0, -50.0).into())),
            Affine::IDENTITY
        );
        assert_eq!(anchor(Affine::scale(10.24)), Affine::scale(8.0));
    }
}
