//! One set of rows, and how it is shown.

mod check;
mod kinds;
mod settings;

use peniko::Color;

use super::axis::{COLOR, X, Y, Y2, Z};
use super::grid::Places;
use super::partitions::Partitions;
use super::{Column, Marker};

pub use settings::{Aggregate, Steps};

/// The most lengths in a pattern of dashes.
pub(super) const MAX_PATTERN: usize = 32;

pub(super) const MAX_LEVELS: usize = 64;

/// One series of a [`Chart`](super::Chart).
///
/// Its columns must be equally long. A row with a missing position, size or vector is skipped and
/// [counted](super::PlotReport). A setting that its kind has no use for is an error when it is drawn.
#[derive(Clone, Debug)]
pub struct Plot {
    pub(super) kind: PlotKind,
    /// The columns that its constructor takes.
    pub(super) coordinates: Vec<Column>,
    pub(super) name: String,
    pub(super) color: Option<Color>,
    pub(super) opacity: Option<f32>,
    pub(super) colors: Option<Colors>,
    pub(super) alphas: Option<Column>,
    pub(super) width: Option<f64>,
    pub(super) dashes: Vec<f64>,
    pub(super) steps: Option<Steps>,
    pub(super) marker: Option<Marker>,
    pub(super) hides_markers: bool,
    pub(super) size: Option<f64>,
    pub(super) sizes: Option<Sizes>,
    /// How far the bars reach below and above each x, and each y.
    pub(super) errors: [Option<[Column; 2]>; 2],
    pub(super) is_normalized: bool,
    pub(super) full_size: Option<f64>,
    pub(super) is_horizontal: bool,
    pub(super) is_stacked: bool,
    pub(super) is_on_y2: bool,
    pub(super) aggregate: Option<Aggregate>,
    pub(super) levels: Option<Vec<f64>>,
    pub(super) level_count: Option<usize>,
    pub(super) has_labels: bool,
    pub(super) bins: Option<usize>,
    pub(super) bar_width: Option<f64>,
    pub(super) edges: [Option<Places>; 2],
    pub(super) partitions: Option<Partitions>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum PlotKind {
    Line,
    Scatter,
    Field,
    Bars,
    Histogram,
    Density,
    Band,
    Area,
    Boxes,
    Pie,
    /// So many cells across and up, whose values are the plot's colours.
    Cells([usize; 2]),
    /// So many nodes across and up.
    Contours([usize; 2]),
    FilledContours([usize; 2]),
    Streamlines([usize; 2]),
    Surface([usize; 2]),
    Line3d,
    Scatter3d,
    Field3d,
}

#[derive(Clone, Debug)]
pub(super) enum Colors {
    Values(Column),
    Rgb(Box<[Column; 3]>),
}

#[derive(Clone, Debug)]
pub(super) struct Sizes {
    pub column: Column,
    /// Its title in the legend, if the column holds areas and not diameters.
    pub area_title: Option<String>,
}

impl Plot {
    fn of<const N: usize>(kind: PlotKind, coordinates: [Column; N]) -> Self {
        Self {
            kind,
            coordinates: coordinates.into(),
            name: String::new(),
            color: None,
            opacity: None,
            colors: None,
            alphas: None,
            width: None,
            dashes: Vec::new(),
            steps: None,
            marker: None,
            hides_markers: false,
            size: None,
            sizes: None,
            errors: [None, None],
            is_normalized: false,
            full_size: None,
            is_horizontal: false,
            is_stacked: false,
            is_on_y2: false,
            aggregate: None,
            levels: None,
            level_count: None,
            has_labels: false,
            bins: None,
            bar_width: None,
            edges: [None, None],
            partitions: None,
        }
    }

    /// The axes along which it runs across and up the page.
    pub(super) fn page_axes(&self) -> [usize; 2] {
        [X, if self.is_on_y2 { Y2 } else { Y }]
    }

    /// The axes of its places and of its values.
    pub(super) fn axes(&self) -> [usize; 2] {
        let [across, up] = self.page_axes();
        if self.is_horizontal { [up, across] } else { [across, up] }
    }

    /// The axis that one of its coordinates lies on, if any.
    pub(super) fn axis_of(&self, coordinate: usize) -> Option<usize> {
        match (self.kind, coordinate) {
            (PlotKind::Surface(_), _) => Some(Z),
            (kind, 2) if kind.is_3d() => Some(Z),
            (kind, _) if kind == PlotKind::Pie || kind.grid().is_some() => None,
            (PlotKind::Band, 2) => Some(self.axes()[1]),
            _ => self.axes().get(coordinate).copied(),
        }
    }

    pub(super) fn columns_on(&mut self, axis: usize) -> Vec<&mut Column> {
        let axes: Vec<_> = (0..self.coordinates.len()).map(|index| self.axis_of(index)).collect();
        match &mut self.colors {
            Some(Colors::Values(values)) if axis == COLOR => vec![values],
            _ => (self.coordinates.iter_mut().zip(axes))
                .filter_map(|(column, own)| (own == Some(axis)).then_some(column))
                .collect(),
        }
    }

    /// Whether it puts numbers on `axis` that are in no column.
    pub(super) fn has_numbers_on(&self, axis: usize) -> bool {
        match self.kind {
            PlotKind::Histogram => axis == self.axes()[1],
            PlotKind::Density => axis == COLOR && self.colors.is_none(),
            PlotKind::FilledContours(_) if axis == COLOR => true,
            kind => kind.grid().is_some() && self.axes().contains(&axis),
        }
    }

    /// Each column, with what errors call it.
    pub(super) fn columns(&self) -> impl Iterator<Item = (&'static str, &Column)> {
        let names: &[_] = match self.kind {
            PlotKind::Band => &["the x column", "the column of lows", "the column of highs"],
            PlotKind::Boxes => &["the column of places", "the column of values"],
            PlotKind::Pie
            | PlotKind::Contours(_)
            | PlotKind::FilledContours(_)
            | PlotKind::Surface(_) => &["the column of values"],
            kind if kind.is_3d() => &[
                "the x column",
                "the y column",
                "the z column",
                "the u column",
                "the v column",
                "the w column",
            ],
            PlotKind::Streamlines(_) => &["the u column", "the v column"],
            _ => &["the x column", "the y column", "the u column", "the v column"],
        };
        (names.iter().copied().zip(&self.coordinates))
            .chain(self.color_columns().iter().map(|column| ("the column of colours", column)))
            .chain(self.alphas.iter().map(|column| ("the column of alphas", column)))
            .chain(self.sizes.iter().map(|sizes| ("the column of sizes", &sizes.column)))
            .chain(
                self.errors
                    .iter()
                    .flatten()
                    .flatten()
                    .map(|column| ("the column of errors", column)),
            )
    }

    pub(super) fn color_columns(&self) -> &[Column] {
        match &self.colors {
            Some(Colors::Values(values)) => std::slice::from_ref(values),
            Some(Colors::Rgb(rgb)) => &rgb[..],
            None => &[],
        }
    }

    pub(super) fn color_values(&self) -> Option<&Column> {
        if let Some(Colors::Values(values)) = &self.colors { Some(values) } else { None }
    }

    /// With the colours that it has by default spelled out.
    pub(super) fn completed(&self) -> Self {
        match (self.kind, &self.colors, self.color) {
            (PlotKind::Surface(_), None, None) => {
                self.clone().with_color_values(&self.coordinates[0])
            }
            _ => self.clone(),
        }
    }

    pub(super) fn has_colors_by_row(&self) -> bool {
        self.colors.is_some() || self.alphas.is_some()
    }

    /// In logical pixels, when it shows so many `points`.
    pub(super) fn marker_size(&self, points: u64) -> f64 {
        self.size.unwrap_or(match points {
            _ if self.area_title().is_some() => (700.0 / (points as f64).sqrt()).clamp(12.0, 56.0),
            _ if self.marker.is_some_and(|marker| marker != Marker::Circle) && points <= 500 => 9.0,
            ..=500 => 7.0,
            501..=5_000 => 5.0,
            5_001..=100_000 => 3.0,
            _ => 2.0,
        })
    }

    pub(super) fn has_equal_markers(&self) -> bool {
        self.sizes.is_none() && !self.has_colors_by_row()
    }

    pub(super) fn area_title(&self) -> Option<&str> {
        self.sizes.as_ref()?.area_title.as_deref()
    }

    pub(super) fn rows(&self) -> usize {
        match self.kind.grid() {
            Some([columns, rows]) => columns.saturating_mul(rows),
            None => self.coordinates[usize::from(self.kind == PlotKind::Boxes)].len(),
        }
    }

    pub(super) fn is_image(&self) -> bool {
        matches!((&self.kind, &self.colors), (PlotKind::Cells(_), Some(Colors::Rgb(_))))
    }

    /// The marker that it draws, if any.
    pub(super) fn shown_marker(&self) -> Option<Marker> {
        let styles_markers =
            self.size.is_some() || self.sizes.is_some() || self.has_colors_by_row();
        match self.kind {
            _ if self.hides_markers => None,
            PlotKind::Line if !styles_markers => self.marker,
            PlotKind::Line3d => self.marker,
            PlotKind::Line | PlotKind::Scatter | PlotKind::Scatter3d => {
                Some(self.marker.unwrap_or_default())
            }
            _ => None,
        }
    }
}

impl PlotKind {
    pub fn counts_rows(self) -> bool {
        matches!(self, Self::Histogram | Self::Density)
    }

    pub fn is_3d(self) -> bool {
        matches!(self, Self::Surface(_) | Self::Line3d | Self::Scatter3d | Self::Field3d)
    }

    /// Its columns and rows, if its values lie on a grid.
    pub fn grid(self) -> Option<[usize; 2]> {
        match self {
            Self::Cells(counts)
            | Self::Contours(counts)
            | Self::FilledContours(counts)
            | Self::Streamlines(counts)
            | Self::Surface(counts) => Some(counts),
            _ => None,
        }
    }
}
