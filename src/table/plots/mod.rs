//! From a table to the plots and axes of a chart.

mod axes;
mod choice;
mod counts;
mod grids;
mod groups;
mod options;
mod roles;
mod rows;
mod series;
mod space;

use self::roles::Roles;
use super::Table;
use super::data::ColumnData;
use super::error::Result;
use crate::chart::{Annotation, Axis, Chart, Figure, Plot, PlotReport, Sharing};

pub use axes::AxisOptions;
pub use options::{ChartKind, ChartOptions};

/// An array of more columns is a picture sooner than as many lines.
const MOST_LINES: usize = 12;

/// The plots and axes that a table makes.
#[derive(Clone, Debug)]
pub struct Plots {
    /// Panel by panel, with as many in each.
    series: Vec<Series>,
    /// The panels' titles, if the rows are divided among panels.
    facets: Vec<String>,
    /// Its axes and reference lines.
    frame: Chart,
    /// Its x and y, whose titles only the outer panels get.
    axes: [Axis; 2],
    /// Whether a panel's legend holds for that panel alone.
    has_own_legends: bool,
    is_3d: bool,
}

/// One plot of a table.
#[derive(Clone, Debug)]
pub struct Series {
    name: String,
    facet: Option<String>,
    plot: Plot,
    tally: Tally,
}

/// How the rows of a table that are drawn and skipped follow from those of its plot.
#[derive(Clone, Copy, Debug)]
enum Tally {
    /// They are so many more. A covered bar never reaches the plot, and a gap is no row.
    Offset([i64; 2]),
    /// They are so many, and the plot has their sums.
    Known([u64; 2]),
}

/// Plots, and the columns that give their axes a title and a meaning.
#[derive(Default)]
struct Content {
    series: Vec<Series>,
    x: ColumnData,
    /// The limits of x where the options give none.
    x_limits: Option<[f64; 2]>,
    y: ColumnData,
    y2: Option<ColumnData>,
    z: Option<ColumnData>,
    color: ColumnData,
    /// Whether y runs down the page, as the rows of a table do.
    runs_down: bool,
}

impl Table {
    /// Gives each role a column, reads those columns, and makes a plot for each series.
    ///
    /// What is skipped on the way is added to the table's [warnings](Self::take_warnings), and a
    /// [note](Self::take_notes) says which columns were chosen where the options name none.
    pub fn plots(&self, options: &ChartOptions) -> Result<Plots> {
        options.validate()?;
        if self.is_empty() {
            self.warn("it has no rows of data".into());
        }
        let named = Roles::named(self, options)?;
        let has_own_legends = named.size.is_some();
        let (groups, facets) = groups::facets(self, named.facet)?;
        let is_matrix = self.delimiter.is_none() && !self.is_named(0) && self.width() > MOST_LINES;
        let is_matrix =
            is_matrix && options.named_columns().next().is_none() && !options.is_stacked;
        let mut content = match options.kind().or(is_matrix.then_some(ChartKind::Heatmap)) {
            Some(kind) if kind.is_grid() => grids::build(self, named, kind, &groups)?,
            kind => series::build(self, &named.complete(self, kind)?, groups, options)?,
        };
        let each = content.series.len() / facets.len().max(1);
        for (series, facet) in content.series.chunks_mut(each.max(1)).zip(&facets) {
            series.iter_mut().for_each(|series| series.facet = Some(facet.clone()));
        }
        let axes = [
            self.axis("x", &content.x, &options.x_axis.or_limits(content.x_limits), false)?,
            self.axis("y", &content.y, &options.y_axis, content.runs_down)?,
        ];
        let frame = self.frame(&content, options)?.with_x(axes[0].clone()).with_y(axes[1].clone());
        let is_3d = content.z.is_some();
        Ok(Plots { series: content.series, facets, frame, axes, has_own_legends, is_3d })
    }

    /// A chart with the reference lines, and with all axes but x and y.
    fn frame(&self, content: &Content, options: &ChartOptions) -> Result<Chart> {
        let Content { x, y, y2, z, color, .. } = content;
        let y2 = y2.as_ref().map(|y2| self.axis("y2", y2, &options.y2_axis, false)).transpose()?;
        let mut chart = Chart::new()
            .with_y2(y2.unwrap_or_else(Axis::new))
            .with_color_axis(self.axis("color", color, &options.color_axis, false)?);
        if let Some(z) = z {
            chart = chart.with_z(self.axis("z", z, &options.z_axis, false)?);
        }
        let lines = [
            (
                "hline",
                &options.horizontal_lines,
                y,
                Annotation::horizontal_line as fn(f64) -> Annotation,
            ),
            ("vline", &options.vertical_lines, x, Annotation::vertical_line),
        ];
        for (name, texts, data, line) in lines {
            for text in texts {
                let place = self.place(text, data).map_err(|error| error.of_option(name))?;
                chart = chart.with_annotation(line(place));
            }
        }
        Ok(chart)
    }
}

impl Plots {
    /// In the order of the charts' plots.
    pub fn series(&self) -> &[Series] {
        &self.series
    }

    /// One chart of them all, whatever their panels.
    pub fn to_chart(&self) -> Chart {
        self.to_chart_with(|plot| plot)
    }

    /// The same, with each plot as `style` returns it.
    pub fn to_chart_with(&self, mut style: impl FnMut(Plot) -> Plot) -> Chart {
        let plots = self.series.iter().map(|series| style(series.plot.clone()));
        plots.fold(self.frame.clone(), Chart::with_plot)
    }

    /// Fills an empty `figure` with a chart for each [facet](ChartOptions::with_facet), all on the
    /// same axes, or with one chart. `style_plot` also gets the number of the series in its chart.
    pub fn fill(
        &self,
        figure: Figure,
        mut style_chart: impl FnMut(Chart) -> Chart,
        mut style_plot: impl FnMut(usize, Plot) -> Plot,
    ) -> Figure {
        let panels = self.facets.len().max(1);
        let columns = if panels <= 3 { panels } else { (panels - 1).isqrt() + 1 };
        let each = self.series.len() / panels;
        let chart = |panel: usize| {
            let series = self.series[panel * each..][..each].iter().enumerate();
            let plots = series.map(|(number, series)| style_plot(number, series.plot.clone()));
            let (mut chart, [x, y]) = (self.frame.clone(), self.axes.clone());
            if panel + columns < panels && !self.is_3d {
                chart = chart.with_x(x.with_title(""));
            }
            if !panel.is_multiple_of(columns) && !self.is_3d {
                chart = chart.with_y(y.with_title(""));
            }
            let chart = style_chart(plots.fold(chart, Chart::with_plot));
            let chart = self.facets.get(panel).into_iter().fold(chart, Chart::with_title);
            let explains = self.has_own_legends || panel + 1 == columns;
            if explains { chart } else { chart.with_legend(false) }
        };
        let figure = (0..panels).map(chart).fold(figure, Figure::with_chart).with_columns(columns);
        let sharing = if panels > 1 { Sharing::All } else { Sharing::default() };
        figure.with_shared_x(sharing).with_shared_y(sharing).with_shared_colors(sharing)
    }
}

impl Series {
    fn new(name: String, plot: Plot, tally: Tally) -> Self {
        Self { name, facet: None, plot, tally }
    }

    /// The name of its column, of its group of rows, or of both.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The title of its panel, if the rows are divided among panels.
    pub fn facet(&self) -> Option<&str> {
        self.facet.as_deref()
    }

    /// How many of its rows are drawn, given the `report` on its plot.
    pub fn points(&self, report: &PlotReport) -> u64 {
        self.tally.of(report)[0]
    }

    /// How many of its rows are skipped, given the `report` on its plot.
    pub fn skipped(&self, report: &PlotReport) -> u64 {
        self.tally.of(report)[1]
    }
}

impl Tally {
    const AS_REPORTED: Self = Self::Offset([0; 2]);

    fn of(self, report: &PlotReport) -> [u64; 2] {
        match self {
            Self::Offset([points, skipped]) => [
                report.points.saturating_add_signed(points),
                report.skipped.saturating_add_signed(skipped),
            ],
            Self::Known(counts) => counts,
        }
    }
}
