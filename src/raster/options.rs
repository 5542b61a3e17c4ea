//! How one frame is drawn.

use kurbo::Affine;
use peniko::Color;

use crate::{Alpha, Error, Result};

/// How the edges of paths are smoothed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Antialias {
    /// By exact area. It is the fastest and smoothest, but where the contours of one path overlap
    /// within a pixel, their areas are summed.
    #[default]
    Area,
    /// By the winding at 16 points of each pixel, which is right for overlapping contours too.
    Sampled,
    /// Not at all: a pixel is covered if its centre is.
    None,
    /// By exact area, but by samples in the pixels where the contours of one path overlap.
    Auto,
}

/// The settings of one frame. By default it shows the scene's units as pixels, over nothing.
#[derive(Clone, Copy, Debug)]
pub struct RenderOptions {
    pub(super) view: Affine,
    /// `None` to draw over what the target holds.
    pub(super) background: Option<Color>,
    pub(super) antialias: Antialias,
    pub(super) alpha: Alpha,
    pub(super) stage_times: bool,
}

impl RenderOptions {
    /// The default options.
    pub const fn new() -> Self {
        Self {
            view: Affine::IDENTITY,
            background: Some(Color::TRANSPARENT),
            antialias: Antialias::Area,
            alpha: Alpha::Premultiplied,
            stage_times: false,
        }
    }

    /// Maps the scene to the target's pixels, whose origin is at the top left.
    ///
    /// Panning, turning and zooming reuse the scene on the device. Only its dashes, images and
    /// non-scaling strokes, and parts that are over 65,536 pixels across, are encoded again, as the
    /// zoom passes certain steps. Filters and patterns are drawn again for every new view.
    #[must_use]
    pub const fn with_view(self, view: Affine) -> Self {
        Self { view, ..self }
    }

    /// The colour beneath the scene.
    #[must_use]
    pub const fn with_background(self, background: Color) -> Self {
        Self { background: Some(background), ..self }
    }

    /// Draws over what the target holds, in place of a background colour.
    ///
    /// On a texture that takes a last render pass, blend modes do not see those contents.
    #[must_use]
    pub const fn over_target(self) -> Self {
        Self { background: None, ..self }
    }

    /// How edges are smoothed. A path that has anti-aliasing turned off stays so.
    #[must_use]
    pub const fn with_antialias(self, antialias: Antialias) -> Self {
        Self { antialias, ..self }
    }

    /// The alpha convention of the pixels that are written.
    #[must_use]
    pub const fn with_alpha(self, alpha: Alpha) -> Self {
        Self { alpha, ..self }
    }

    /// Whether to fill in [`FrameStats::stages`](crate::FrameStats::stages). It slows the frame a little.
    #[must_use]
    pub const fn with_stage_times(self, stage_times: bool) -> Self {
        Self { stage_times, ..self }
    }

    pub(super) fn check(&self) -> Result<()> {
        if !self.view.is_finite() {
            return Err(Error::NotFinite("view"));
        }
        if !self.background.iter().flat_map(|color| color.components).all(f32::is_finite) {
            return Err(Error::NotFinite("background"));
        }
        Ok(())
    }
}

impl Default for RenderOptions {
    fn default() -> Self {
        Self::new()
    }
}
