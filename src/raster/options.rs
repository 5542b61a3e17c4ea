//! How one frame is drawn.

use kurbo::Affine;
use peniko::Color;

use crate::{Error, Result};

/// How a target's colours relate to its alpha.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Alpha {
    /// Multiplied by it already, as compositors and texture filtering want.
    #[default]
    Premultiplied,
    /// Independent of it, as PNG wants.
    Straight,
}

/// The settings of one frame. By default it shows the scene's units as pixels, over nothing.
#[derive(Clone, Copy, Debug)]
pub struct RenderOptions {
    pub(super) view: Affine,
    pub(super) background: Color,
    pub(super) alpha: Alpha,
    pub(super) stage_times: bool,
}

impl RenderOptions {
    /// The default options.
    pub const fn new() -> Self {
        Self {
            view: Affine::IDENTITY,
            background: Color::TRANSPARENT,
            alpha: Alpha::Premultiplied,
            stage_times: false,
        }
    }

    /// Maps the scene to the target's pixels, whose origin is at the top left.
    ///
    /// Panning, turning and zooming reuse the scene on the device. It is encoded again after each
    /// eightfold zoom or a pan of thousands of pixels, and for each new view that stretches one
    /// axis by more than a quarter.
    #[must_use]
    pub const fn with_view(self, view: Affine) -> Self {
        Self { view, ..self }
    }

    /// The colour beneath the scene.
    #[must_use]
    pub const fn with_background(self, background: Color) -> Self {
        Self { background, ..self }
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
        if !self.background.components.iter().all(|component| component.is_finite()) {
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
