//! Choosing a frame for a drawing.

use kurbo::{Affine, Size, Vec2};

use crate::bitmap::MAX_SIDE;
use crate::{Error, Result};

/// A frame this large is 64 GiB before compression. A file that asks for more is a mistake.
const MAX_FRAME_PIXELS: u64 = 1 << 34;

/// A frame for a drawing, and the view that puts the drawing in it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fit {
    /// The frame's width in pixels.
    pub width: u32,
    /// The frame's height in pixels.
    pub height: u32,
    /// From the drawing to the frame.
    pub view: Affine,
}

/// What becomes of the room that a drawing leaves in a box of another shape.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Placement {
    /// It lies to the right of the drawing, or below it.
    #[default]
    TopLeft,
    /// It is shared between two sides, in whole pixels.
    Center,
    /// It is left out, so that the frame may be smaller than the box.
    Tight,
}

/// How large to draw. The aspect ratio is always kept, and by default so is the size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FitOptions {
    sides: [Option<u32>; 2],
    zoom: f64,
    placement: Placement,
}

impl Default for FitOptions {
    fn default() -> Self {
        Self { sides: [None; 2], zoom: 1.0, placement: Placement::TopLeft }
    }
}

impl FitOptions {
    /// The default options.
    pub fn new() -> Self {
        Self::default()
    }

    /// A box to fit the drawing in. A missing side follows from the other.
    #[must_use]
    pub fn with_size(self, width: Option<u32>, height: Option<u32>) -> Self {
        Self { sides: [width, height], ..self }
    }

    /// The pixels for each of the drawing's own, where no side is given.
    #[must_use]
    pub fn with_zoom(self, zoom: f64) -> Self {
        Self { zoom, ..self }
    }

    /// Where the drawing lies when both sides are given.
    #[must_use]
    pub fn with_placement(self, placement: Placement) -> Self {
        Self { placement, ..self }
    }

    pub(super) fn fit(&self, size: Size) -> Result<Fit> {
        if !self.zoom.is_finite() {
            return Err(Error::NotFinite("zoom"));
        }
        let natural = [size.width, size.height];
        let scales =
            [0, 1].map(|axis| self.sides[axis].map(|side| f64::from(side) / natural[axis]));
        let scale = scales.into_iter().flatten().reduce(f64::min).unwrap_or(self.zoom);
        // The file's sizes are f32, whose rounding must not add a row of pixels.
        let covered = natural.map(|side| (side * scale * (1.0 - 1e-6)).ceil() as u32);
        let frame @ [width, height] = [0, 1].map(|axis| {
            self.sides[axis].filter(|_| self.placement != Placement::Tight).unwrap_or(covered[axis])
        });
        if width == 0 || height == 0 {
            return Err(Error::EmptySize { width, height });
        }
        let (side, pixels) = (width.max(height).into(), u64::from(width) * u64::from(height));
        Error::check_limit("pixels along one side of a frame", side, MAX_SIDE.into())?;
        Error::check_limit("pixels in a frame", pixels, MAX_FRAME_PIXELS)?;
        let [x, y] = [0, 1].map(|axis| match self.placement {
            Placement::Center => f64::from(frame[axis].saturating_sub(covered[axis]) / 2),
            Placement::TopLeft | Placement::Tight => 0.0,
        });
        Ok(Fit { width, height, view: Affine::scale(scale).then_translate(Vec2::new(x, y)) })
    }
}
