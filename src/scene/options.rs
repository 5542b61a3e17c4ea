//! Chained refinements of the call that was just made.

use kurbo::Affine;
use peniko::{BlendMode, Fill};

use super::attached::Attached;
use super::{Draw, Ink, Region};

/// Refines a fill or stroke. The draw is in the scene already, so this can simply be dropped.
#[derive(Debug)]
pub struct DrawOptions<'a>(pub(super) &'a mut Draw, pub(super) Attached<'a>);

impl DrawOptions<'_> {
    /// Maps the path, its stroke and its brush into the scene.
    ///
    /// With a [`Series`](crate::Series) it maps the positions and the brush only, so that chart
    /// axes do not squash markers and lines.
    pub fn transform(mut self, transform: Affine) -> Self {
        self.0.region.transform = transform;
        self.1.transform(transform);
        self
    }

    /// Maps the brush into the path's space.
    pub fn brush_transform(self, transform: Affine) -> Self {
        if let Ink::Varying(varying) = &mut self.0.paint {
            varying.1 = transform;
        }
        self
    }

    /// Multiplies the brush's alpha by a value from 0 to 1.
    pub fn opacity(mut self, opacity: f32) -> Self {
        self.1.opacity(opacity);
        self.0.opacity = opacity;
        self
    }

    /// Non-zero by default. Strokes ignore it.
    pub fn fill_rule(self, rule: Fill) -> Self {
        self.0.region.fill_rule = rule;
        self
    }

    /// On by default. Without it, a pixel is covered if its centre is.
    pub fn antialias(self, antialias: bool) -> Self {
        self.0.region.antialias = antialias;
        self
    }

    /// Cuts a stroke's mitres off at their limit, where they would otherwise become bevels.
    pub fn clip_miters(self, clip_miters: bool) -> Self {
        self.0.clips_miters = clip_miters;
        self
    }

    /// Paints everything outside the shape instead.
    pub fn invert(self, invert: bool) -> Self {
        self.0.region.invert = invert;
        self
    }
}

/// Refines a clip. The clip is in the scene already, so this can simply be dropped.
#[derive(Debug)]
pub struct ClipOptions<'a>(pub(super) &'a mut Region);

impl ClipOptions<'_> {
    /// Maps the clip's shape into the scene. It does not move the layer's contents.
    pub fn transform(self, transform: Affine) -> Self {
        self.0.transform = transform;
        self
    }

    /// Non-zero by default.
    pub fn fill_rule(self, rule: Fill) -> Self {
        self.0.fill_rule = rule;
        self
    }

    /// On by default. Without it, a pixel is kept if its centre is.
    pub fn antialias(self, antialias: bool) -> Self {
        self.0.antialias = antialias;
        self
    }

    /// Keeps everything outside the shape instead.
    pub fn invert(self, invert: bool) -> Self {
        self.0.invert = invert;
        self
    }
}

/// Refines a group. The group is in the scene already, so this can simply be dropped.
#[derive(Debug)]
pub struct GroupOptions<'a>(pub(super) &'a mut BlendMode);

impl GroupOptions<'_> {
    /// How the group combines with what lies beneath it in the group around it: a blend mode, a
    /// Porter-Duff operator, or both. An operator applies throughout the present clip.
    pub fn blend(self, mode: impl Into<BlendMode>) -> Self {
        *self.0 = mode.into();
        self
    }
}
