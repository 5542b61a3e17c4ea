//! The spaces in which calls are encoded and placed.
//!
//! Devices have only `f32` and 32-bit integers, which cannot hold both a far-away point and a
//! fraction of a pixel. So the host, in `f64`, moves geometry into a space where it is small: by
//! an *anchor*. There are two steps from there to pixels, and the device takes both:
//!
//! | Space | Shared by | Holds |
//! |---|---|---|
//! | A block's own | Every view in which all of the block is under 65,536 units across | All of it |
//! | A block's, anchored to a view | Nearby views | What they can see, with the rest trimmed off |
//! | The frame's | Nearby views | Instances of blocks, and the calls that are in none |
//!
//! Each depends on the scene and the view alone, so a picture never depends on earlier frames.

use kurbo::{Affine, Point, Rect, Size, Vec2};

use crate::Scene;
use crate::scene::bounds::{intersect, transformed};

/// One frame's space serves scales up to this factor apart.
const SCALE_STEP: f64 = 8.0;
/// Images are shrunk to suit the space, so it must stay closer to the view.
const IMAGE_SCALE_STEP: f64 = 2.0;
/// One frame's space serves frames whose centres are up to this many units apart.
const ORIGIN_STEP: f64 = 8192.0;
/// A view that stretches one axis more than this against the other gets a space of its own.
const MAX_STRETCH: f64 = 1.25;
/// So far out that even f64 cannot place an origin, the bounds below would not hold.
const MAX_ORIGIN: f64 = 1e15;

/// All that can be seen of a space lies within this box, with room for [`MAX_REACH`].
pub const NEAR: Rect = square(49_152.0);
/// Encoded geometry lies within this box. Under any of its views that is within 2¹⁹ pixels of
/// the frame, which fixed point can hold.
pub const GUARD: Rect = square(65_536.0);
/// The bounds of what covers everything. They do so even in a block that is shrunk by [`MIN_SCALE`].
pub const UNBOUNDED: Rect = square(1e18);
/// The device outlines strokes that reach at most this far from their centre line.
pub const MAX_REACH: f64 = 4096.0;

/// How far a block may reach from the origin of its own space.
const OWN_RADIUS: f64 = 32_768.0;
/// Any finer, and the rounding of a caller's `f64` would look like segments with a direction.
const MAX_OWN_SCALE: f64 = 65_536.0;
/// The most that an instance may shrink its block.
const MIN_SCALE: f64 = 1e-9;

const fn square(half_side: f64) -> Rect {
    Rect::new(-half_side, -half_side, half_side, half_side)
}

/// What the views that share a space have in common.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Space {
    /// None of them shows anything outside this.
    pub visible: Rect,
    /// The most units that a pixel spans in any of them.
    pub pixel: f64,
}

impl Space {
    /// That of a block which holds all its geometry.
    pub const OWN: Self = Self { visible: NEAR, pixel: f64::NAN };

    pub fn of_pixels(visible: Rect) -> Self {
        Self { visible, pixel: 1.0 }
    }
}

/// A transform as two steps.
#[derive(Clone, Copy)]
pub struct SplitView {
    /// From the scene to `space`. The host applies it once.
    pub anchor: Affine,
    /// From there on. The device applies it in every frame.
    pub rest: Affine,
    pub space: Space,
}

impl SplitView {
    /// The host does it all.
    pub fn exact(transform: Affine, space: Space) -> Self {
        Self { anchor: transform, rest: Affine::IDENTITY, space }
    }

    /// From a scene to the frame's space, and from there to pixels.
    pub fn of_frame(view: Affine, frame: Size, scene: &Scene) -> Self {
        let uses = scene.contents().uses;
        let scale_step = if uses.images { IMAGE_SCALE_STEP } else { SCALE_STEP };
        let shared = Self::shared_frame(view, frame, scale_step).filter(|_| !uses.pixels);
        shared.unwrap_or(Self::exact(view, Space::of_pixels(frame.to_rect())))
    }

    fn shared_frame(view: Affine, frame: Size, scale_step: f64) -> Option<Self> {
        let (longer, shorter) = even_scales(view)?;
        // A power of two scales without rounding.
        let scale = scale_step.powi((longer * shorter).sqrt().log(scale_step).round() as i32);
        let pixel = (scale_step * MAX_STRETCH).sqrt();
        let radius = 0.5 * ORIGIN_STEP + pixel * (0.5 * frame.to_vec2().length() + 1.0);
        let space = Space { visible: square(radius), pixel };
        Self::around(view, frame.to_rect().center(), scale, ORIGIN_STEP, space)
    }

    /// From a scene to a space that holds what `frame` can show of it, and from there to `frame`.
    pub fn of_block(transform: Affine, frame: Space, has_images: bool) -> Self {
        Self::shared_block(transform, frame, has_images).unwrap_or(Self::exact(transform, frame))
    }

    fn shared_block(transform: Affine, frame: Space, has_images: bool) -> Option<Self> {
        let (longer, _) = even_scales(transform)?;
        let steps_in_two = if has_images { 4.0 } else { 1.0 };
        // A mere turn can leave the scale a rounding error above a step.
        let scale = (((longer.log2() - 1e-6) * steps_in_two).ceil() / steps_in_two).exp2();
        let most_units = steps_in_two.recip().exp2() * MAX_STRETCH;
        let seen = (0.5 * most_units * frame.visible.size().to_vec2().length()).max(1024.0);
        let origin_step = seen.log2().floor().exp2();
        let radius = (2.0 * seen / origin_step + 1.0).ceil() * 0.5 * origin_step;
        let space = Space { visible: square(radius), pixel: frame.pixel * most_units };
        let split = Self::around(transform, frame.visible.center(), scale, origin_step, space)?;
        (radius + MAX_REACH <= NEAR.x1).then_some(split)
    }

    /// An anchor of `scale` whose origin is on a grid, near to what `transform` takes to `centre`.
    fn around(
        transform: Affine,
        centre: Point,
        scale: f64,
        step: f64,
        space: Space,
    ) -> Option<Self> {
        let from_scaled = transform.pre_scale(1.0 / scale);
        // Adding zero turns -0 into 0, so that equal anchors have equal bits.
        let origin =
            ((from_scaled.inverse() * centre).to_vec2() / step).round() * step + Vec2::ZERO;
        let anchor = Affine::scale(scale).then_translate(-origin);
        let split = Self { anchor, rest: from_scaled.pre_translate(origin), space };
        (origin.length() < MAX_ORIGIN).then_some(split)
    }
}

/// The anchor of a block's own space, and the way back.
#[derive(Clone, Copy)]
pub struct OwnAnchor {
    pub anchor: Affine,
    inverse: Affine,
}

impl OwnAnchor {
    /// For geometry within `bounds`, with strokes that reach up to `reach` from their centre lines.
    /// It is as fine as can be, so that it serves the deepest zoom.
    pub fn new(bounds: Rect, reach: f64) -> Option<Self> {
        let bounds = Some(intersect(bounds, bounds)).filter(Rect::is_finite)?;
        // Whole numbers keep halves and quarters exact.
        let origin = bounds.center().round().to_vec2();
        let Rect { x0, y0, x1, y1 } = transformed(bounds, Affine::translate(-origin));
        let radius = [-x0, -y0, x1, y1].into_iter().fold(0.0, f64::max);
        let finest = (OWN_RADIUS / radius).min(0.5 * MAX_REACH / reach).min(MAX_OWN_SCALE);
        let scale = finest.log2().floor().exp2();
        (scale > 1e-100).then(|| Self {
            anchor: Affine::translate(-origin).then_scale(scale),
            inverse: Affine::scale(1.0 / scale).then_translate(origin),
        })
    }

    /// From the block to the frame's space, if the block is fine enough for `transform`.
    #[inline]
    pub fn rest(&self, transform: Affine) -> Option<Affine> {
        let rest = transform * self.inverse;
        let (longer, shorter) = scales(rest);
        (longer < 1.001 && shorter >= MIN_SCALE).then_some(rest)
    }
}

/// The most and the least that a transform stretches any direction.
#[inline]
pub fn scales(transform: Affine) -> (f64, f64) {
    let [a, b, c, d, ..] = transform.as_coeffs();
    let (turning, mirroring) = (Vec2::new(a + d, b - c).length(), Vec2::new(a - d, b + c).length());
    (0.5 * (turning + mirroring), 0.5 * (turning - mirroring).abs())
}

/// Its [`scales`], if they are much the same.
fn even_scales(transform: Affine) -> Option<(f64, f64)> {
    let (longer, shorter) = scales(transform);
    (transform.determinant().is_normal() && longer <= MAX_STRETCH * shorter)
        .then_some((longer, shorter))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::raster::MAX_FRAME_SIDE;

    fn some_transform(n: f64) -> Affine {
        Affine::rotate(n)
            .pre_scale_non_uniform(1.0, 1.0 + (n * 0.37).fract() * 0.3)
            .pre_rotate(n * 1.7)
            .then_scale((n * 1e-3 % 20.0 - 10.0).exp())
            .then_translate(Vec2::from_angle(n * 0.61) * n * 9.0)
    }

    #[test]
    fn every_space_holds_what_is_seen_and_keeps_its_guard_within_fixed_point() {
        for step in 0..20_000 {
            let n = f64::from(step);
            let side = [MAX_FRAME_SIDE, 4000, 1500, 60][step as usize % 4];
            let size = Size::new(side.into(), side.into());
            let frame = SplitView::of_frame(some_transform(n), size, &Scene::new());
            let block = SplitView::of_block(some_transform(3.1 * n), frame.space, step % 3 == 0);
            for (to_pixels, space) in
                [(frame.rest, frame.space), (frame.rest * block.rest, block.space)]
            {
                let seen = to_pixels.inverse().transform_rect_bbox(size.to_rect());
                assert!(space.visible.contains_rect(seen), "{step} sees {seen:?}");
                assert!(NEAR.contains_rect(seen.inflate(MAX_REACH, MAX_REACH)), "{step}");
                assert!(scales(to_pixels).1 * space.pixel > 0.999, "{step}");
                let drawn = to_pixels.transform_rect_bbox(GUARD.inflate(MAX_REACH, MAX_REACH));
                assert!(square(524_288.0).contains_rect(drawn), "{step} draws to {drawn:?}");
            }
        }
    }

    #[test]
    fn nearby_views_share_an_anchor() {
        let anchor =
            |view| SplitView::of_frame(view, Size::new(2048.0, 2048.0), &Scene::new()).anchor;
        assert_eq!(anchor(Affine::IDENTITY), Affine::IDENTITY);
        assert_eq!(
            anchor(Affine::rotate(0.2).then_scale(2.0).then_translate((300.0, -50.0).into())),
            Affine::IDENTITY
        );
        assert_eq!(anchor(Affine::scale(10.24)), Affine::scale(8.0));
    }

    #[test]
    fn a_blocks_own_space_serves_until_it_is_wider_than_the_guard() {
        let own = OwnAnchor::new(Rect::new(2e7, 0.0, 2e7 + 1920.0, 1080.0), 1.0).unwrap();
        let serves = |scale| own.rest(Affine::scale(scale)).is_some();
        assert_eq!([0.0, 1e-6, 1.0, 32.0, 64.0].map(serves), [false, true, true, true, false]);
    }
}
