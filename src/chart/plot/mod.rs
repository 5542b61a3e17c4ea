//! One set of rows, and how it is shown.

mod check;
mod settings;

use peniko::Color;

use super::axis::{COLOR, X, Y, Y2};
use super::grid::Places;
use super::{Column, Marker};

pub use settings::Steps;

/// The most lengths in a pattern of dashes.
pub(super) const MAX_PATTERN: usize = 32;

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
    pub(super) bins: Option<usize>,
    pub(super) bar_width: Option<f64>,
    pub(super) edges: [Option<Places>; 2],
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
    /// A line through the rows in order. A missing row leaves a gap, and a row between two gaps
    /// is a dot.
    pub fn line(x: impl Into<Column>, y: impl Into<Column>) -> Self {
        Self::of(PlotKind::Line, [x.into(), y.into()])
    }

    /// A marker for each row. Later rows lie over earlier ones.
    pub fn scatter(x: impl Into<Column>, y: impl Into<Column>) -> Self {
        Self::of(PlotKind::Scatter, [x.into(), y.into()])
    }

    /// An arrow from each (x, y) along (u, v), whose parts count alike on the page. Lengths are in
    /// proportion, and a vector too short to see is a dot. Vectors over about twice the size that
    /// nine in ten stay under get the longest arrow, with a [warning](super::ChartWarning).
    pub fn field(
        x: impl Into<Column>,
        y: impl Into<Column>,
        u: impl Into<Column>,
        v: impl Into<Column>,
    ) -> Self {
        Self::of(PlotKind::Field, [x.into(), y.into(), u.into(), v.into()])
    }

    /// A bar at each x from zero, or from the floor of a log axis. A chart's plots of bars stand
    /// side by side.
    pub fn bars(x: impl Into<Column>, heights: impl Into<Column>) -> Self {
        Self::of(PlotKind::Bars, [x.into(), heights.into()])
    }

    /// What lies between `low` and `high` along x, such as the uncertainty of a line. A missing row
    /// leaves a gap.
    ///
    /// Unless it has a name or a colour, it takes the colour of the line that was added just before it.
    pub fn band(x: impl Into<Column>, low: impl Into<Column>, high: impl Into<Column>) -> Self {
        Self::of(PlotKind::Band, [x.into(), low.into(), high.into()])
    }

    /// What lies between a line and zero, or the [stack](Self::with_stacked) below it.
    pub fn area(x: impl Into<Column>, y: impl Into<Column>) -> Self {
        Self::of(PlotKind::Area, [x.into(), y.into()])
    }

    /// A box plot of the `values` at each distinct place, of which there may be 1024. `places` is on
    /// the host, and has a row for each value or one for all.
    ///
    /// A box spans the quartiles, which are interpolated as in NumPy, and is cut at the median.
    /// Whiskers reach the last values within one and a half times its length, and the rest are dots.
    pub fn boxes(places: impl Into<Column>, values: impl Into<Column>) -> Self {
        Self::of(PlotKind::Boxes, [places.into(), values.into()])
    }

    /// A slice for each of up to 1024 rows, clockwise from the top, with its name in the legend. No
    /// value may be negative. A pie has its chart to itself.
    pub fn pie(names: impl Into<Column>, values: impl Into<Column>) -> Self {
        Self::of(PlotKind::Pie, [values.into()]).with_color_values(names)
    }

    /// How many values fall in each bin along x. A bin holds its lower edge, and the last both.
    pub fn histogram(values: impl Into<Column>) -> Self {
        Self::of(PlotKind::Histogram, [values.into()])
    }

    /// How many rows fall in each pixel, as colour. With fewer rows than pixels, the cells grow.
    pub fn density(x: impl Into<Column>, y: impl Into<Column>) -> Self {
        Self::of(PlotKind::Density, [x.into(), y.into()])
    }

    /// A grid of `values`, row after row, as colour. Cell (i, j) is centred on x = i and y = j
    /// unless [`with_x_edges`](Self::with_x_edges) moves it. A missing value leaves a hole.
    pub fn heatmap(values: impl Into<Column>, columns: usize, rows: usize) -> Self {
        Self::of(PlotKind::Cells([columns, rows]), []).with_color_values(values)
    }

    /// A picture of red, green and blue, as for [`with_rgb`](Self::with_rgb), top row first.
    pub fn image(rgb: [Column; 3], width: usize, height: usize) -> Self {
        Self::of(PlotKind::Cells([width, height]), []).with_rgb(rgb)
    }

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
            bins: None,
            bar_width: None,
            edges: [None, None],
        }
    }
}

impl Plot {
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
            (PlotKind::Pie, _) => None,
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
            PlotKind::Density => axis == COLOR,
            kind => kind.grid().is_some() && self.axes().contains(&axis),
        }
    }

    /// Each column, with what errors call it.
    pub(super) fn columns(&self) -> impl Iterator<Item = (&'static str, &Column)> {
        let names: &[_] = match self.kind {
            PlotKind::Band => &["the x column", "the column of lows", "the column of highs"],
            PlotKind::Boxes => &["the column of places", "the column of values"],
            PlotKind::Pie => &["the column of values"],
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

    pub(super) fn has_colors_by_row(&self) -> bool {
        self.colors.is_some() || self.alphas.is_some()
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
            PlotKind::Line | PlotKind::Scatter => Some(self.marker.unwrap_or_default()),
            _ => None,
        }
    }
}

impl PlotKind {
    /// Its columns and rows, if its values lie on a grid.
    pub fn grid(self) -> Option<[usize; 2]> {
        match self {
            Self::Cells(counts) => Some(counts),
            _ => None,
        }
    }
}
