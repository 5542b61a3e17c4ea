//! Which part of the scene the window shows.

use kurbo::{Affine, Point, Rect, Size, Vec2};

/// The least and most zoom, against the fitted view. At the most, `f64` still places a point to a
/// millionth of a pixel.
const ZOOM_RANGE: (f64, f64) = (1e-2, 1e6);

/// All its lengths in the window are logical pixels.
#[derive(Clone, Copy, PartialEq)]
pub struct Camera {
    bounds: Rect,
    pub window: Size,
    /// `None` while the bounds are fitted, which they then stay as the window is resized.
    moved: Option<Pose>,
}

#[derive(Clone, Copy, PartialEq)]
struct Pose {
    /// The point of the scene in the middle of the window.
    center: Point,
    scale: f64,
}

impl Camera {
    pub fn new(bounds: Rect) -> Self {
        Self { bounds, window: bounds.size(), moved: None }
    }

    /// From the scene to the window.
    pub fn view(&self) -> Affine {
        let Pose { center, scale } = self.pose();
        Affine::translate(-center.to_vec2()).then_scale(scale).then_translate(self.middle())
    }

    pub fn scale(&self) -> f64 {
        self.pose().scale
    }

    pub fn reset(&mut self) {
        self.moved = None;
    }

    /// Moves the picture by `shift`.
    pub fn pan(&mut self, shift: Vec2) {
        let Pose { center, scale } = self.pose();
        self.moved = Some(Pose { center: center - shift / scale, scale });
    }

    /// Enlarges the picture about a point of the window, or about its middle.
    pub fn zoom(&mut self, factor: f64, about: Option<Point>) {
        let (old, fitted) = (self.pose(), self.fitted().scale);
        // A resize can leave the scale out of range. It must not jump back in.
        let (least, most) = (ZOOM_RANGE.0 * fitted, ZOOM_RANGE.1 * fitted);
        let scale = (old.scale * factor).clamp(least.min(old.scale), most.max(old.scale));
        let offset = about.map_or(Vec2::ZERO, |about| about.to_vec2() - self.middle());
        self.moved =
            Some(Pose { center: old.center + (offset / old.scale - offset / scale), scale });
    }

    fn middle(&self) -> Vec2 {
        self.window.to_vec2() / 2.0
    }

    fn pose(&self) -> Pose {
        self.moved.unwrap_or_else(|| self.fitted())
    }

    fn fitted(&self) -> Pose {
        Pose { center: self.bounds.center(), scale: scale_to_fit(self.bounds.size(), self.window) }
    }
}

pub fn scale_to_fit(size: Size, room: Size) -> f64 {
    (room.width / size.width).min(room.height / size.height)
}
