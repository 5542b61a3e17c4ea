//! One set of rows, and how it is shown.

use peniko::Color;

use super::grid::Places;
use super::{ChartError, Column, MAX_BINS, Marker, theme};
use crate::{Error, Result};

/// The most lengths in a pattern of dashes.
const MAX_PATTERN: usize = 32;

/// One series of a [`Chart`](super::Chart).
///
/// Its columns must be equally long. A row with a missing position, size or vector is skipped and
/// [counted](super::PlotReport). A setting that its kind has no use for is an error when it is drawn.
#[derive(Clone, Debug)]
pub struct Plot {
    pub(super) kind: PlotKind,
    pub(super) name: String,
    pub(super) color: Option<Color>,
    pub(super) opacity: Option<f32>,
    pub(super) colors: Option<Colors>,
    pub(super) alphas: Option<Column>,
    pub(super) width: Option<f64>,
    pub(super) dashes: Vec<f64>,
    pub(super) marker: Option<Marker>,
    pub(super) size: Option<f64>,
    pub(super) sizes: Option<Sizes>,
    pub(super) is_normalized: bool,
    pub(super) bins: Option<usize>,
    pub(super) bar_width: Option<f64>,
    pub(super) edges: [Option<Places>; 2],
}

#[derive(Clone, Debug)]
pub(super) enum PlotKind {
    Line([Column; 2]),
    Scatter([Column; 2]),
    /// x, y, u and v.
    Field([Column; 4]),
    Bars([Column; 2]),
    Histogram([Column; 1]),
    Density([Column; 2]),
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
        Self::of(PlotKind::Line([x.into(), y.into()]))
    }

    /// A marker for each row. Later rows lie over earlier ones.
    pub fn scatter(x: impl Into<Column>, y: impl Into<Column>) -> Self {
        Self::of(PlotKind::Scatter([x.into(), y.into()]))
    }

    /// An arrow from each (x, y) along (u, v), whose parts count alike on the page. Lengths are in
    /// proportion, and a vector too short to see is a dot.
    pub fn field(
        x: impl Into<Column>,
        y: impl Into<Column>,
        u: impl Into<Column>,
        v: impl Into<Column>,
    ) -> Self {
        Self::of(PlotKind::Field([x.into(), y.into(), u.into(), v.into()]))
    }

    /// A bar at each x from zero, or from the floor of a log axis. A chart's plots of bars stand
    /// side by side.
    pub fn bars(x: impl Into<Column>, heights: impl Into<Column>) -> Self {
        Self::of(PlotKind::Bars([x.into(), heights.into()]))
    }

    /// How many values fall in each bin along x. A bin holds its lower edge, and the last both.
    pub fn histogram(values: impl Into<Column>) -> Self {
        Self::of(PlotKind::Histogram([values.into()]))
    }

    /// How many rows fall in each pixel, as colour. With fewer rows than pixels, the cells grow.
    pub fn density(x: impl Into<Column>, y: impl Into<Column>) -> Self {
        Self::of(PlotKind::Density([x.into(), y.into()]))
    }

    /// A grid of `values`, row after row, as colour. Cell (i, j) is centred on x = i and y = j
    /// unless [`with_x_edges`](Self::with_x_edges) moves it. A missing value leaves a hole.
    pub fn heatmap(values: impl Into<Column>, columns: usize, rows: usize) -> Self {
        Self::of(PlotKind::Cells([columns, rows])).with_color_values(values)
    }

    /// A picture of red, green and blue, as for [`with_rgb`](Self::with_rgb), top row first.
    pub fn image(rgb: [Column; 3], width: usize, height: usize) -> Self {
        Self::of(PlotKind::Cells([width, height])).with_rgb(rgb)
    }

    /// Its name in the legend.
    #[must_use]
    pub fn with_name(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Its colour. By default it takes the theme's next.
    #[must_use]
    pub fn with_color(self, color: Color) -> Self {
        Self { color: Some(color), ..self }
    }

    /// From 0 to 1. By default bubbles and overlapping histograms let a little through.
    #[must_use]
    pub fn with_opacity(self, opacity: f32) -> Self {
        Self { opacity: Some(opacity), ..self }
    }

    /// Colours each marker, arrow or bar by a value on the chart's colour axis: a number, a time
    /// or a name. A missing value is grey.
    #[must_use]
    pub fn with_color_values(self, values: impl Into<Column>) -> Self {
        Self { colors: Some(Colors::Values(values.into())), ..self }
    }

    /// Gives each marker, arrow or bar its own sRGB colour. Floats run from 0 to 1, and integers
    /// from 0 to their type's greatest.
    #[must_use]
    pub fn with_rgb(self, rgb: [Column; 3]) -> Self {
        Self { colors: Some(Colors::Rgb(rgb.into())), ..self }
    }

    /// Gives each marker, arrow, bar or cell its own alpha, scaled as in [`with_rgb`](Self::with_rgb).
    #[must_use]
    pub fn with_alphas(self, alphas: impl Into<Column>) -> Self {
        Self { alphas: Some(alphas.into()), ..self }
    }

    /// The width of a line, or of the longest arrow's shaft.
    #[must_use]
    pub fn with_width(self, width: f64) -> Self {
        Self { width: Some(width), ..self }
    }

    /// The lengths of a line's dashes and gaps in turn, up to 32 of them.
    #[must_use]
    pub fn with_dashes(self, dashes: impl IntoIterator<Item = f64>) -> Self {
        Self { dashes: dashes.into_iter().take(MAX_PATTERN + 1).collect(), ..self }
    }

    /// The shape at each point. A line has none unless it is given one, or sizes or colours.
    #[must_use]
    pub fn with_marker(self, marker: Marker) -> Self {
        Self { marker: Some(marker), ..self }
    }

    /// The width of each marker, of the largest bubble or of a density's cells, or the length of
    /// the longest arrow. By default it suits the number of rows.
    #[must_use]
    pub fn with_size(self, size: f64) -> Self {
        Self { size: Some(size), ..self }
    }

    /// Gives each marker its own width in logical pixels. One that is not above zero is missing.
    #[must_use]
    pub fn with_diameters(self, diameters: impl Into<Column>) -> Self {
        Self { sizes: Some(Sizes { column: diameters.into(), area_title: None }), ..self }
    }

    /// Makes markers into bubbles with areas in proportion to `values`, which the legend explains
    /// under `title`. A value that is not above zero is missing, and no other is too small to see.
    #[must_use]
    pub fn with_areas(self, values: impl Into<Column>, title: impl Into<String>) -> Self {
        let sizes = Sizes { column: values.into(), area_title: Some(title.into()) };
        Self { sizes: Some(sizes), ..self }
    }

    /// Whether all arrows are equally long, and show direction alone.
    #[must_use]
    pub fn with_normalized(self, normalized: bool) -> Self {
        Self { is_normalized: normalized, ..self }
    }

    /// So many bins, up to [`MAX_BINS`], between the x axis' fixed limits or else the values'.
    /// By default their number suits the rows and their edges are round.
    #[must_use]
    pub fn with_bins(self, bins: usize) -> Self {
        Self { bins: Some(bins), ..self }
    }

    /// The width along x that the bars at one place share, in decades on a log axis. By default it
    /// is four fifths of the least gap between places, or for a buffer of the mean gap.
    #[must_use]
    pub fn with_bar_width(self, width: f64) -> Self {
        Self { bar_width: Some(width), ..self }
    }

    /// Where the cells of a heat map or image begin and end along x, rising or falling: all their
    /// edges, or for equal cells just the outer two.
    #[must_use]
    pub fn with_x_edges(mut self, edges: impl IntoIterator<Item = f64>) -> Self {
        self.edges[0] = Some(Places::Edges(edges.into_iter().collect()));
        self
    }

    /// The same along y.
    #[must_use]
    pub fn with_y_edges(mut self, edges: impl IntoIterator<Item = f64>) -> Self {
        self.edges[1] = Some(Places::Edges(edges.into_iter().collect()));
        self
    }

    /// Where the cells are centred along x, in place of their edges, which then lie midway between
    /// them as the axis shows them: in log space on a log axis.
    ///
    /// Give one for each column, or one for each cell, as NumPy's `meshgrid` does. A grid whose
    /// columns are not straight is an error.
    #[must_use]
    pub fn with_x_centres(mut self, centres: impl IntoIterator<Item = f64>) -> Self {
        self.edges[0] = Some(Places::Centres(centres.into_iter().collect()));
        self
    }

    /// The same along y.
    #[must_use]
    pub fn with_y_centres(mut self, centres: impl IntoIterator<Item = f64>) -> Self {
        self.edges[1] = Some(Places::Centres(centres.into_iter().collect()));
        self
    }

    fn of(kind: PlotKind) -> Self {
        Self {
            kind,
            name: String::new(),
            color: None,
            opacity: None,
            colors: None,
            alphas: None,
            width: None,
            dashes: Vec::new(),
            marker: None,
            size: None,
            sizes: None,
            is_normalized: false,
            bins: None,
            bar_width: None,
            edges: [None, None],
        }
    }
}

impl Plot {
    /// x, y, u and v, as far as it has them.
    pub(super) fn coordinates(&self) -> &[Column] {
        use PlotKind::*;
        match &self.kind {
            Line(xy) | Scatter(xy) | Bars(xy) | Density(xy) => xy,
            Field(xyuv) => xyuv,
            Histogram(x) => x,
            Cells(_) => &[],
        }
    }

    /// The column on the x, y or colour axis, numbered in that order.
    pub(super) fn column_on(&mut self, axis: usize) -> Option<&mut Column> {
        use PlotKind::*;
        match (axis, &mut self.kind, &mut self.colors) {
            (2, _, Some(Colors::Values(values))) => Some(values),
            (2, ..) | (_, Cells(_), _) => None,
            (_, Line(xy) | Scatter(xy) | Bars(xy) | Density(xy), _) => xy.get_mut(axis),
            (_, Field(xyuv), _) => xyuv.get_mut(axis),
            (_, Histogram(x), _) => x.get_mut(axis),
        }
    }

    /// Each column, with what errors call it.
    pub(super) fn columns(&self) -> impl Iterator<Item = (&'static str, &Column)> {
        let names = ["the x column", "the y column", "the u column", "the v column"];
        (names.into_iter().zip(self.coordinates()))
            .chain(self.color_columns().iter().map(|column| ("the column of colours", column)))
            .chain(self.alphas.iter().map(|column| ("the column of alphas", column)))
            .chain(self.sizes.iter().map(|sizes| ("the column of sizes", &sizes.column)))
    }

    pub(super) fn color_columns(&self) -> &[Column] {
        match &self.colors {
            Some(Colors::Values(values)) => std::slice::from_ref(values),
            Some(Colors::Rgb(rgb)) => &rgb[..],
            None => &[],
        }
    }

    pub(super) fn area_title(&self) -> Option<&str> {
        self.sizes.as_ref()?.area_title.as_deref()
    }

    pub(super) fn rows(&self) -> usize {
        match self.kind {
            PlotKind::Cells([columns, rows]) => columns.saturating_mul(rows),
            _ => self.coordinates()[0].len(),
        }
    }

    pub(super) fn is_image(&self) -> bool {
        matches!((&self.kind, &self.colors), (PlotKind::Cells(_), Some(Colors::Rgb(_))))
    }

    /// The marker that it draws, if any.
    pub(super) fn shown_marker(&self) -> Option<Marker> {
        let styles_markers = self.size.is_some()
            || self.sizes.is_some()
            || self.colors.is_some()
            || self.alphas.is_some();
        match self.kind {
            PlotKind::Line(_) if !styles_markers => self.marker,
            PlotKind::Line(_) | PlotKind::Scatter(_) => Some(self.marker.unwrap_or_default()),
            _ => None,
        }
    }

    pub(super) fn check(&self) -> Result<()> {
        let expected = self.rows();
        Error::check_limit("rows in a plot", expected as u64, u32::MAX.into())?;
        if let Some((what, column)) = self.columns().find(|(_, column)| column.len() != expected) {
            return Err(Error::LengthMismatch { what, expected, found: column.len() });
        }
        self.check_uses()?;
        Ok(self.check_ranges()?)
    }

    fn check_uses(&self) -> Result<(), ChartError> {
        use PlotKind::*;
        let kind = &self.kind;
        let has_markers = matches!(kind, Line(_) | Scatter(_));
        let has_rows = !matches!(kind, Histogram(_) | Density(_));
        let uses = [
            ("colour of its own", self.color.is_some(), !matches!(kind, Cells(_) | Density(_))),
            ("column of colours", self.colors.is_some(), has_rows),
            ("column of alphas", self.alphas.is_some(), has_rows),
            ("width", self.width.is_some(), matches!(kind, Line(_) | Field(_))),
            ("dashes", !self.dashes.is_empty(), matches!(kind, Line(_))),
            ("marker", self.marker.is_some(), has_markers),
            ("size", self.size.is_some(), has_markers || matches!(kind, Field(_) | Density(_))),
            ("column of sizes", self.sizes.is_some(), has_markers),
            ("normalising", self.is_normalized, matches!(kind, Field(_))),
            ("number of bins", self.bins.is_some(), matches!(kind, Histogram(_))),
            ("bar width", self.bar_width.is_some(), matches!(kind, Bars(_))),
            ("edges", self.edges.iter().any(Option::is_some), matches!(kind, Cells(_))),
        ];
        let Some((setting, ..)) = uses.into_iter().find(|&(_, is_set, is_used)| is_set && !is_used)
        else {
            return Ok(());
        };
        let kind = match kind {
            Line(_) => "a line",
            Scatter(_) => "a scatter plot",
            Field(_) => "a vector field",
            Bars(_) => "a plot of bars",
            Histogram(_) => "a histogram",
            Density(_) => "a density",
            Cells(_) => "a heat map or image",
        };
        Err(ChartError::UselessSetting { kind, setting })
    }

    fn check_ranges(&self) -> Result<(), ChartError> {
        let check = ChartError::check;
        let dashes = self.dashes.iter().map(|&dash| (Some(dash), "length of a dash or gap"));
        for (length, setting) in dashes.chain([(self.width, "width"), (self.size, "size")]) {
            length.map_or(Ok(()), |length| ChartError::check_length(length, setting))?;
        }
        check(self.dashes.len() <= MAX_PATTERN, "lengths of dashes and gaps", "at most 32")?;
        check(self.color.is_none_or(theme::is_finite), "colour", "finite")?;
        let is_share = |opacity| (0.0..=1.0).contains(&opacity);
        check(self.opacity.is_none_or(is_share), "opacity", "from 0 to 1")?;
        let is_bins = |bins| (1..=MAX_BINS).contains(&bins);
        check(self.bins.is_none_or(is_bins), "number of bins", "from 1 to 4096")?;
        let is_width = |width: f64| width > 0.0 && width.is_finite();
        check(self.bar_width.is_none_or(is_width), "bar width", "finite and above 0")
    }
}
