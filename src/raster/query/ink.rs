//! A quick box around the ink of a layer, so that its filter works nowhere else.

use std::ops::Range;

use kurbo::{Affine, Rect};

use super::footprint::Footprint;
use super::walk::{Visit, Visitor, walk_calls};
use crate::Scene;
use crate::raster::encode::UNBOUNDED;
use crate::scene::bounds::{NO_BOUNDS, intersect, transformed, union};

/// A box that holds all that the calls can paint.
pub fn ink_bounds(scene: &Scene, calls: Range<usize>, transform: Affine) -> Rect {
    let mut ink = Ink(NO_BOUNDS);
    walk_calls(scene, calls, transform, UNBOUNDED, &mut ink);
    ink.0
}

struct Ink(Rect);

impl Visitor for Ink {
    /// The box of the open clips.
    type Layer = Rect;

    fn clip(&mut self, outer: Rect, clip: &Footprint<'_>) -> Option<Rect> {
        // A clip's edge and that of a draw can share a pixel without meeting.
        Some(intersect(outer, clip.loose_bounds().inflate(1.0, 1.0)))
    }

    fn filter(&mut self, clip: Rect, region: Rect, transform: Affine) -> Option<Rect> {
        self.0 = union(self.0, intersect(clip, transformed(region.abs(), transform)));
        None
    }

    fn draw(&mut self, clip: Rect, Visit { footprint, .. }: &Visit<'_>) {
        let own =
            if footprint.is_series() { clip } else { intersect(clip, footprint.loose_bounds()) };
        self.0 = union(self.0, own);
    }
}
