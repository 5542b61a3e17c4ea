//! The weights of a convolution.

use crate::SceneFault;

/// The weights for [`Effect::Convolve`](super::Effect::Convolve), one pixel apart.
#[derive(Clone, Debug)]
pub struct Kernel {
    pub(crate) columns: usize,
    pub(crate) weights: Vec<f32>,
    pub(crate) anchor: [usize; 2],
    pub(crate) bias: f32,
    pub(crate) keeps_alpha: bool,
}

impl Kernel {
    /// The most weights that a kernel may have.
    pub const MAX_WEIGHTS: usize = 1024;

    /// Rows of `columns` weights. As in any convolution, the last weight meets the pixel at the
    /// top left.
    pub fn new(columns: usize, weights: impl Into<Vec<f32>>) -> Self {
        let weights = weights.into();
        let anchor = [columns / 2, weights.len() / columns.max(1) / 2];
        Self { columns, weights, anchor, bias: 0.0, keeps_alpha: false }
    }

    /// How many pixels it reaches to the left and upwards. At first it is centred.
    #[must_use]
    pub fn with_anchor(self, column: usize, row: usize) -> Self {
        Self { anchor: [column, row], ..self }
    }

    /// What is added to each channel of the sum.
    #[must_use]
    pub fn with_bias(self, bias: f32) -> Self {
        Self { bias, ..self }
    }

    /// Whether to convolve straight colours and leave alpha as it is.
    #[must_use]
    pub fn with_alpha_kept(self, keeps_alpha: bool) -> Self {
        Self { keeps_alpha, ..self }
    }

    pub(crate) fn size(&self) -> [usize; 2] {
        [self.columns, self.weights.len() / self.columns.max(1)]
    }

    pub(crate) fn check(&self) -> Result<(), SceneFault> {
        let ([columns, rows], [column, row]) = (self.size(), self.anchor);
        if columns * rows != self.weights.len() || column >= columns || row >= rows {
            return Err(SceneFault::Unsupported(
                "a kernel with a short row, or an anchor outside it",
            ));
        }
        if self.weights.len() > Self::MAX_WEIGHTS {
            return Err(SceneFault::Unsupported("a kernel of over 1,024 weights"));
        }
        Ok(())
    }
}
