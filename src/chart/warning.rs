//! What a figure could not show as it was asked to.

use std::fmt;

/// Something that a reader of the picture would not guess. Charts and plots count from zero.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ChartWarning {
    /// The plotter has no font of this family, so the type is set in another.
    MissingFont(String),
    /// An axis had no room for all its names, even turned and in small type.
    #[non_exhaustive]
    NamesLeftOut {
        /// The chart.
        chart: usize,
        /// `x`, `y`, `y2` or `z`.
        axis: &'static str,
        /// How many have a label.
        shown: usize,
        /// How many lie between the axis' limits.
        all: usize,
    },
    /// A few vectors are far larger than the rest, and their arrows are not in proportion.
    #[non_exhaustive]
    ArrowsShortened {
        /// The chart.
        chart: usize,
        /// The plot.
        plot: usize,
    },
    /// The values of contours cross no level, or the vectors of streamlines are all zero.
    #[non_exhaustive]
    NoLines {
        /// The chart.
        chart: usize,
        /// The plot.
        plot: usize,
    },
}

impl fmt::Display for ChartWarning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::MissingFont(family) => {
                write!(f, "the font `{}` is missing, and another stands in", family.escape_debug())
            }
            Self::NamesLeftOut { axis, shown, all, .. } => write!(
                f,
                "the {axis} axis has room for only {shown} of its {all} names; make the figure larger"
            ),
            Self::NoLines { .. } => {
                f.write_str("the values cross no level and flow nowhere, so there are no lines")
            }
            Self::ArrowsShortened { .. } => {
                f.write_str("the largest vectors dwarf the rest, so their arrows are shortened")
            }
        }
    }
}
