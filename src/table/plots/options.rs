//! What a chart of a table is to show.

use super::AxisOptions;
use crate::table::error::{ErrorKind, Result, option};

/// A kind of chart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ChartKind {
    /// A line through the rows for each y.
    Line,
    /// A marker or a bubble for each row.
    Scatter,
    /// A bar for each row, or for each name with its count.
    Bar,
    /// The counts of values in bins.
    Histogram,
    /// Arrows along u and v.
    Field,
    /// A matrix, or the colour at each x and y.
    Heatmap,
    /// Points counted into pixels.
    Density,
    /// What lies between each y and zero.
    Area,
    /// The quartiles of y for each name along x, or of each y.
    Box,
    /// A slice for each name in x, with the sum of its y or the number of its rows.
    Pie,
    /// Labelled lines of equal value, from a matrix or from the z at each x and y.
    Contour,
    /// The bands between those lines.
    FilledContour,
    /// Lines that follow u and v, which are given on a grid of x and y.
    Streamlines,
    /// A surface through a matrix, or through the z at each x and y.
    Surface,
    /// A line through x, y and z.
    Line3d,
    /// A marker or a bubble at each x, y and z.
    Scatter3d,
    /// Arrows from x, y and z along u, v and w.
    Field3d,
}

impl ChartKind {
    /// Every kind.
    pub const ALL: &[Self] = &[
        Self::Line,
        Self::Scatter,
        Self::Bar,
        Self::Histogram,
        Self::Field,
        Self::Heatmap,
        Self::Density,
        Self::Area,
        Self::Box,
        Self::Pie,
        Self::Contour,
        Self::FilledContour,
        Self::Streamlines,
        Self::Surface,
        Self::Line3d,
        Self::Scatter3d,
        Self::Field3d,
    ];

    /// The name that the command line uses.
    pub fn name(self) -> &'static str {
        match self {
            Self::Line => "line",
            Self::Scatter => "scatter",
            Self::Bar => "bar",
            Self::Histogram => "histogram",
            Self::Field => "field",
            Self::Heatmap => "heatmap",
            Self::Density => "density",
            Self::Area => "area",
            Self::Box => "box",
            Self::Pie => "pie",
            Self::Contour => "contour",
            Self::FilledContour => "filled-contour",
            Self::Streamlines => "streamlines",
            Self::Surface => "surface",
            Self::Line3d => "line3d",
            Self::Scatter3d => "scatter3d",
            Self::Field3d => "field3d",
        }
    }

    pub(super) fn is_grid(self) -> bool {
        use ChartKind::*;
        matches!(self, Heatmap | Contour | FilledContour | Streamlines | Surface)
    }

    pub(super) fn is_3d(self) -> bool {
        matches!(self, Self::Surface | Self::Line3d | Self::Scatter3d | Self::Field3d)
    }
}

/// The kind of chart, the column for each role, and the axes. What is not given follows from the
/// table.
///
/// A column goes by its name or by its number from 1, as in [`Table::column`](crate::table::Table::column).
#[derive(Clone, Debug, Default)]
pub struct ChartOptions {
    kind: Option<ChartKind>,
    default_kind: Option<ChartKind>,
    pub(super) x: Option<String>,
    pub(super) ys: Vec<String>,
    pub(super) y2s: Vec<String>,
    pub(super) errors: Vec<String>,
    pub(super) facet: Option<String>,
    pub(super) size: Option<String>,
    pub(super) color: Option<String>,
    pub(super) u: Option<String>,
    pub(super) v: Option<String>,
    pub(super) w: Option<String>,
    pub(super) z: Option<String>,
    pub(super) z_axis: AxisOptions,
    pub(super) x_axis: AxisOptions,
    pub(super) y_axis: AxisOptions,
    pub(super) y2_axis: AxisOptions,
    pub(super) color_axis: AxisOptions,
    pub(super) is_stacked: bool,
    pub(super) is_normalized: bool,
    pub(super) has_series_by_name: bool,
    pub(super) horizontal_lines: Vec<String>,
    pub(super) vertical_lines: Vec<String>,
}

impl ChartOptions {
    /// The default options.
    pub fn new() -> Self {
        Self::default()
    }

    /// The kind of chart. By default it is bars for names along x, lines for an x in order, and
    /// else a scatter.
    #[must_use]
    pub fn with_kind(self, kind: ChartKind) -> Self {
        Self { kind: Some(kind), ..self }
    }

    /// The kind to take unless one is given, or sizes or vectors imply one.
    #[must_use]
    pub fn with_default_kind(self, kind: ChartKind) -> Self {
        Self { default_kind: Some(kind), ..self }
    }

    /// The column along the horizontal axis.
    #[must_use]
    pub fn with_x(self, column: impl Into<String>) -> Self {
        Self { x: Some(column.into()), ..self }
    }

    /// One more column along the vertical axis.
    #[must_use]
    pub fn with_y(mut self, column: impl Into<String>) -> Self {
        self.ys.push(column.into());
        self
    }

    /// One more column along a second vertical axis, on the right.
    #[must_use]
    pub fn with_y2(mut self, column: impl Into<String>) -> Self {
        self.y2s.push(column.into());
        self
    }

    /// The column with the error bars of the next y, which reach so far down and up.
    #[must_use]
    pub fn with_y_error(mut self, column: impl Into<String>) -> Self {
        self.errors.push(column.into());
        self
    }

    /// The column whose names each get a panel. [`Plots::fill`](super::Plots::fill) lays them out.
    #[must_use]
    pub fn with_facet(self, column: impl Into<String>) -> Self {
        Self { facet: Some(column.into()), ..self }
    }

    /// Whether bars, areas or histograms stand on one another. The rows of a series that share an
    /// x are added up, and a missing one counts as zero.
    #[must_use]
    pub fn with_stacked(self, stacked: bool) -> Self {
        Self { is_stacked: stacked, ..self }
    }

    /// Whether arrows are equally long, or a histogram shows a probability density.
    #[must_use]
    pub fn with_normalized(self, normalized: bool) -> Self {
        Self { is_normalized: normalized, ..self }
    }

    /// Whether a scatter has a series for each name of its colours, as lines do, so that each can
    /// be styled apart. By default it is one series, whose markers lie in the order of the rows.
    #[must_use]
    pub fn with_series_by_name(self, by_name: bool) -> Self {
        Self { has_series_by_name: by_name, ..self }
    }

    /// One more line across the chart, at a value of y as in [`AxisOptions::with_range`].
    #[must_use]
    pub fn with_horizontal_line(mut self, y: impl Into<String>) -> Self {
        self.horizontal_lines.push(y.into());
        self
    }

    /// One more line up the chart, at a number, a date or a name along x.
    #[must_use]
    pub fn with_vertical_line(mut self, x: impl Into<String>) -> Self {
        self.vertical_lines.push(x.into());
        self
    }

    /// The column with the area of each bubble.
    #[must_use]
    pub fn with_size(self, column: impl Into<String>) -> Self {
        Self { size: Some(column.into()), ..self }
    }

    /// The column of names, which get a legend, or of numbers or dates, which get a colour bar.
    #[must_use]
    pub fn with_color(self, column: impl Into<String>) -> Self {
        Self { color: Some(column.into()), ..self }
    }

    /// The column with the part of each arrow along x.
    #[must_use]
    pub fn with_u(self, column: impl Into<String>) -> Self {
        Self { u: Some(column.into()), ..self }
    }

    /// The column with the part of each arrow along y.
    #[must_use]
    pub fn with_v(self, column: impl Into<String>) -> Self {
        Self { v: Some(column.into()), ..self }
    }

    /// The column with the part of each arrow along z.
    #[must_use]
    pub fn with_w(self, column: impl Into<String>) -> Self {
        Self { w: Some(column.into()), ..self }
    }

    /// The column along the upright axis of a 3D chart, or with the values of a grid.
    #[must_use]
    pub fn with_z(self, column: impl Into<String>) -> Self {
        Self { z: Some(column.into()), ..self }
    }

    /// The upright axis of a 3D chart.
    #[must_use]
    pub fn with_z_axis(self, z_axis: AxisOptions) -> Self {
        Self { z_axis, ..self }
    }

    /// The horizontal axis.
    #[must_use]
    pub fn with_x_axis(self, x_axis: AxisOptions) -> Self {
        Self { x_axis, ..self }
    }

    /// The vertical axis.
    #[must_use]
    pub fn with_y_axis(self, y_axis: AxisOptions) -> Self {
        Self { y_axis, ..self }
    }

    /// The second vertical axis.
    #[must_use]
    pub fn with_y2_axis(self, y2_axis: AxisOptions) -> Self {
        Self { y2_axis, ..self }
    }

    /// The axis of colours.
    #[must_use]
    pub fn with_color_axis(self, color_axis: AxisOptions) -> Self {
        Self { color_axis, ..self }
    }

    /// Refuses roles that the kind has no use for. It needs no table.
    pub fn validate(&self) -> Result<()> {
        use ChartKind::*;
        let [kind, x, y, size, color, u, v] =
            ["kind", "x", "y", "size", "color", "u", "v"].map(option);
        let [z, y2, error, stack] = ["z", "y2", "y-error", "stack"].map(option);
        let has_lines = !self.horizontal_lines.is_empty() || !self.vertical_lines.is_empty();
        let is_3d = self.given_kind().is_some_and(ChartKind::is_3d);
        let is_one_of = |kinds: &[_]| self.given_kind().is_none_or(|kind| kinds.contains(&kind));
        let fault = if self.has_vectors() && !is_one_of(&[Field, Streamlines, Field3d]) {
            format!("{u} and {v} are for {kind} field, streamlines or field3d")
        } else if self.w.is_some() && !is_one_of(&[Field3d]) {
            format!("{} is for {kind} field3d", option("w"))
        } else if self.z.is_some() && !is_one_of(&[Heatmap, Contour, FilledContour]) && !is_3d {
            format!("{z} is for a 3D {kind}, a contour or a heat map")
        } else if self.z.is_some() && self.color.is_some() && !is_3d {
            format!("this {kind} has its values in {z} or in {color}, but not in both")
        } else if self.size.is_some() && !is_one_of(&[Scatter, Line, Scatter3d]) {
            format!("{size} is for {kind} scatter, line or scatter3d")
        } else if self.color.is_some() && self.kind == Some(Streamlines) {
            format!("streamlines take no {color}")
        } else if has_lines && is_3d {
            format!("a 3D {kind} takes no {} or {}", option("hline"), option("vline"))
        } else if (self.color.is_some() || has_lines) && self.kind == Some(Pie) {
            format!("a pie has no axes and is coloured by {x}, so it takes no lines and no {color}")
        } else if !self.y2s.is_empty() && !is_one_of(&[Line, Scatter, Bar, Area]) {
            format!("{y2} is for {kind} line, scatter, bar or area")
        } else if !self.y2s.is_empty() && self.facet.is_some() {
            format!("panels share one y axis, so {} takes no {y2}", option("facet"))
        } else if self.is_stacked && (self.size.is_some() || !is_one_of(&[Bar, Area, Histogram])) {
            format!("{stack} is for {kind} bar, area or histogram")
        } else if !self.errors.is_empty() && (self.is_stacked || !is_one_of(&[Line, Scatter, Bar]))
        {
            format!("{error} is for {kind} line, scatter or bar, with no {stack}")
        } else if !self.ys.is_empty() && self.errors.len() > self.ys.len() {
            format!("each {error} needs a {y} of its own")
        } else if self.ys.len() > 1 && !is_one_of(&[Line, Scatter, Bar, Histogram, Area, Box]) {
            format!("this {kind} takes one {y}")
        } else if self.x.is_some() && !self.ys.is_empty() && self.kind == Some(Histogram) {
            format!("a histogram counts {x}, or each {y}, but not both")
        } else {
            return Ok(());
        };
        Err(ErrorKind::InvalidOption.because(fault))
    }

    pub(in crate::table) fn named_columns(&self) -> impl Iterator<Item = &String> {
        let singles =
            [&self.x, &self.size, &self.color, &self.u, &self.v, &self.w, &self.z, &self.facet];
        singles.into_iter().flatten().chain(&self.ys).chain(&self.y2s).chain(&self.errors)
    }

    /// `None` leaves it to the table.
    pub(super) fn kind(&self) -> Option<ChartKind> {
        self.given_kind().or(self.default_kind.filter(|_| self.size.is_none()))
    }

    fn given_kind(&self) -> Option<ChartKind> {
        self.kind.or(match (self.has_vectors(), self.z.is_some() || self.w.is_some()) {
            (true, true) => Some(ChartKind::Field3d),
            (true, false) => Some(ChartKind::Field),
            (false, true) => Some(ChartKind::Scatter3d),
            (false, false) => None,
        })
    }

    fn has_vectors(&self) -> bool {
        self.u.is_some() || self.v.is_some() || self.w.is_some()
    }
}
