//! The choices that describe a plot.

use bytemuck::CheckedBitPattern;

use crate::chart::{Aggregate, Marker, Steps};

/// How a plot shows its rows, and the fields of `WrPlot` that it needs.
#[derive(Clone, Copy, Debug, CheckedBitPattern)]
#[repr(u32)]
pub enum WrPlotKind {
    /// A line through `x` and `y`. A missing row leaves a gap.
    Line = 0,
    /// A marker at each `x` and `y`.
    Scatter = 1,
    /// An arrow from each `x` and `y` along `u` and `v`.
    Field = 2,
    /// A bar at each `x` up to `y`.
    Bars = 3,
    /// How many of `x` fall in each bin.
    Histogram = 4,
    /// How many of `x` and `y` fall in each pixel, as colour.
    Density = 5,
    /// `cells_across` by `cells_up` of `color_values`, row after row.
    Heatmap = 6,
    /// `cells_across` by `cells_up` of `red`, `green` and `blue`, top row first.
    Image = 7,
    /// What lies between `y` and `high` along `x`.
    Band = 8,
    /// What lies between `y` and zero, or the stack below it, along `x`.
    Area = 9,
    /// A box plot of the `y` at each distinct `x`, which is on the host and may have one row for all.
    Boxes = 10,
    /// A slice for each `y`, with the names in `color_values`.
    Pie = 11,
    /// Lines at the `levels` of `cells_across` by `cells_up` of `z`, row after row.
    Contours = 12,
    /// The bands between those lines.
    FilledContours = 13,
    /// Lines that follow `cells_across` by `cells_up` of `u` and `v`.
    Streamlines = 14,
    /// A lit surface through `cells_across` by `cells_up` of `z`.
    Surface = 15,
    /// A line through `x`, `y` and `z`.
    Line3d = 16,
    /// A marker at each `x`, `y` and `z`.
    Scatter3d = 17,
    /// An arrow from each `x`, `y` and `z` along `u`, `v` and `w`.
    Field3d = 18,
}

/// The shape at each point of a plot.
#[derive(Clone, Copy, Debug, CheckedBitPattern)]
#[repr(u32)]
pub enum WrMarker {
    /// A circle, or on a plain line nothing.
    Auto = 0,
    Point = 1,
    Circle = 2,
    Square = 3,
    Triangle = 4,
    Cross = 5,
    Plus = 6,
    Star = 7,
}

/// Where a line, a band or an area goes from one row's y to the next one's.
#[derive(Clone, Copy, Debug, CheckedBitPattern)]
#[repr(u32)]
pub enum WrSteps {
    /// All the way, in a straight line.
    None = 0,
    /// Each y holds after its x.
    After = 1,
    Before = 2,
    Around = 3,
}

/// What a density shows of the `color_values` in each cell.
#[derive(Clone, Copy, Debug, CheckedBitPattern)]
#[repr(u32)]
pub enum WrAggregate {
    /// The mean of numbers, or a mix of the colours of names.
    Auto = 0,
    Mean = 1,
    Least = 2,
    Greatest = 3,
}

impl WrMarker {
    pub fn chosen(self) -> Option<Marker> {
        Some(match self {
            Self::Auto => return None,
            Self::Point => Marker::Point,
            Self::Circle => Marker::Circle,
            Self::Square => Marker::Square,
            Self::Triangle => Marker::Triangle,
            Self::Cross => Marker::Cross,
            Self::Plus => Marker::Plus,
            Self::Star => Marker::Star,
        })
    }
}

impl WrSteps {
    pub fn chosen(self) -> Option<Steps> {
        Some(match self {
            Self::None => return None,
            Self::After => Steps::After,
            Self::Before => Steps::Before,
            Self::Around => Steps::Around,
        })
    }
}

impl WrAggregate {
    pub fn chosen(self) -> Option<Aggregate> {
        Some(match self {
            Self::Auto => return None,
            Self::Mean => Aggregate::Mean,
            Self::Least => Aggregate::Least,
            Self::Greatest => Aggregate::Greatest,
        })
    }
}
