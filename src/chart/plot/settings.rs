//! How a plot is refined.

use peniko::Color;

use super::{Colors, MAX_LEVELS, MAX_PATTERN, Plot, Sizes};
use crate::chart::grid::Places;
use crate::chart::{Column, Marker};

/// Where a line of steps goes from one row's y to the next one's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Steps {
    /// Each y holds after its x, until the next.
    After,
    /// Each y holds before its x, from the previous one.
    Before,
    /// Each y holds around its x, halfway to its neighbours.
    Around,
}

/// What a density shows of the values in each cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Aggregate {
    /// Their mean.
    #[default]
    Mean,
    /// The least of them.
    Least,
    /// The greatest.
    Greatest,
}

impl Plot {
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
    ///
    /// A line has each row's colour as far as the next row, unless it has dashes or steps.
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

    /// The width of a line, of error bars or of the longest arrow's shaft.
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

    /// The width of each marker, of the largest bubble or of a density's cells, the length of
    /// the longest arrow, or the spacing of streamlines. By default it suits the number of rows.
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

    /// Whether all arrows are equally long, and show direction alone. Or whether a histogram shows a
    /// probability density, so that the areas of its bars add up to one.
    #[must_use]
    pub fn with_normalized(self, normalized: bool) -> Self {
        Self { is_normalized: normalized, ..self }
    }

    /// So many bins, up to [`MAX_BINS`](crate::chart::MAX_BINS), between the x axis' fixed limits or else the values'.
    /// By default their number suits the rows and their edges are round.
    #[must_use]
    pub fn with_bins(self, bins: usize) -> Self {
        Self { bins: Some(bins), ..self }
    }

    /// The width along x that the bars or boxes at one place share, in decades on a log axis. By default it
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

    /// Makes a line, a band or an area level between its rows.
    #[must_use]
    pub fn with_steps(self, steps: Steps) -> Self {
        Self { steps: Some(steps), ..self }
    }

    /// Leaves out the markers, as for a line that has colours by row or for error bars alone.
    #[must_use]
    pub fn without_markers(self) -> Self {
        Self { hides_markers: true, ..self }
    }

    /// Gives each point or bar an error bar that reaches so far down and up. A missing error has none.
    #[must_use]
    pub fn with_y_errors(self, errors: impl Into<Column>) -> Self {
        let errors = errors.into();
        self.with_uneven_y_errors(&errors, &errors)
    }

    /// The same with the two distances apart. Their signs do not count.
    #[must_use]
    pub fn with_uneven_y_errors(
        mut self,
        below: impl Into<Column>,
        above: impl Into<Column>,
    ) -> Self {
        self.errors[1] = Some([below.into(), above.into()]);
        self
    }

    /// Gives each point or horizontal bar an error bar that reaches so far left and right.
    #[must_use]
    pub fn with_x_errors(self, errors: impl Into<Column>) -> Self {
        let errors = errors.into();
        self.with_uneven_x_errors(&errors, &errors)
    }

    /// The same with the two distances apart.
    #[must_use]
    pub fn with_uneven_x_errors(
        mut self,
        below: impl Into<Column>,
        above: impl Into<Column>,
    ) -> Self {
        self.errors[0] = Some([below.into(), above.into()]);
        self
    }

    /// Whether bars, a histogram or boxes have their places along y and their values along x.
    #[must_use]
    pub fn with_horizontal(self, horizontal: bool) -> Self {
        Self { is_horizontal: horizontal, ..self }
    }

    /// Whether bars, a histogram or an area stand on the chart's earlier stacked plots of that kind,
    /// which must have the same places row for row. Negative bars stack downwards from zero.
    #[must_use]
    pub fn with_stacked(self, stacked: bool) -> Self {
        Self { is_stacked: stacked, ..self }
    }

    /// Whether its y is on the chart's [second y axis](crate::chart::Chart::with_y2).
    #[must_use]
    pub fn with_y2(self, y2: bool) -> Self {
        Self { is_on_y2: y2, ..self }
    }

    /// What a density shows of its [colour values](Self::with_color_values).
    #[must_use]
    pub fn with_aggregate(self, aggregate: Aggregate) -> Self {
        Self { aggregate: Some(aggregate), ..self }
    }

    /// The values of up to 64 contours, rising. Filled contours leave out what lies beyond them.
    #[must_use]
    pub fn with_levels(self, levels: impl IntoIterator<Item = f64>) -> Self {
        Self { levels: Some(levels.into_iter().take(MAX_LEVELS + 1).collect()), ..self }
    }

    /// Contours at round values, with at most about so many steps between the least value and the
    /// greatest: up to 60, and 15 by default.
    #[must_use]
    pub fn with_level_count(self, count: usize) -> Self {
        Self { level_count: Some(count), ..self }
    }

    /// Whether contour lines have their levels written in them, where there is room.
    #[must_use]
    pub fn with_labels(self, labels: bool) -> Self {
        Self { has_labels: labels, ..self }
    }

    /// The size of a vector that gets the longest arrow, as larger ones do too. It keeps the scale
    /// the same from chart to chart, or from frame to frame.
    #[must_use]
    pub fn with_full_size(self, size: f64) -> Self {
        Self { full_size: Some(size), ..self }
    }
}
