//! A figure in flight, and what became of it.

use super::Report;
use crate::Frame;

/// A figure that has been submitted. Give it to [`Plotter::finish`](super::Plotter::finish).
#[derive(Debug)]
#[must_use = "only `Plotter::finish` tells whether the figure was drawn"]
pub struct FigureFrame {
    pub(super) frame: Frame,
    pub(super) report: Report,
}

impl FigureFrame {
    /// Whether finishing it would return at once.
    pub fn is_finished(&self) -> bool {
        self.frame.is_finished()
    }
}

/// What became of a figure that was submitted.
#[derive(Clone, Debug)]
#[must_use = "the figure may need to be submitted again"]
#[non_exhaustive]
pub enum FigureOutcome {
    /// The target holds the picture.
    Drawn(Report),
    /// A work buffer was too small, and the target is as it was. The plotter will use larger ones
    /// from now on, so submit the figure again.
    Resubmit,
}
