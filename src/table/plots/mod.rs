//! From a table to the plots and axes of a chart.

mod choice;
mod heatmap;
mod options;
mod roles;
mod rows;
mod series;

use self::roles::Roles;
use super::Table;
use super::cell::quoted;
use super::data::{ColumnData, Meaning};
use super::duration::Duration;
use super::error::{ErrorKind, Result};
use crate::chart::{Axis, Chart, Plot, PlotReport};

pub use options::{AxisOptions, ChartKind, ChartOptions};

const MOST_LINES: usize = 12;

/// The plots and axes that a table makes.
#[derive(Clone, Debug)]
pub struct Plots {
    series: Vec<Series>,
    /// x, y and colour.
    axes: [Axis; 3],
}

/// One plot of a table.
#[derive(Clone, Debug)]
pub struct Series {
    name: String,
    plot: Plot,
    /// The rows that never reach the plot, as they lack a value.
    left_out: u64,
    /// Those that never reach it, as others would cover them.
    covered: u64,
    /// The rows of the plot that only break its line.
    gaps: u64,
}

/// Plots, and the columns that give their axes a title and a meaning.
struct Content {
    series: Vec<Series>,
    x: ColumnData,
    y: ColumnData,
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
        // An array of many columns is a picture sooner than as many lines.
        let is_matrix = self.delimiter.is_none() && !self.is_named(0) && self.width() > MOST_LINES;
        let is_matrix = is_matrix && options.named_columns().next().is_none();
        let content = match options.kind().or(is_matrix.then_some(ChartKind::Heatmap)) {
            Some(ChartKind::Heatmap) => heatmap::build(self, named)?,
            kind => series::build(self, &named.complete(self, kind)?, options)?,
        };
        let axes = [
            self.axis("x", &content.x, &options.x_axis, false)?,
            self.axis("y", &content.y, &options.y_axis, content.runs_down)?,
            self.axis("color", &content.color, &options.color_axis, false)?,
        ];
        Ok(Plots { series: content.series, axes })
    }

    fn axis(
        &self,
        name: &str,
        data: &ColumnData,
        options: &AxisOptions,
        runs_down: bool,
    ) -> Result<Axis> {
        let axis = match (&data.meaning, options.is_log) {
            (Meaning::Numbers, true) => Axis::log(),
            (Meaning::Numbers, false) => Axis::new(),
            (Meaning::Times, false) => Axis::time(),
            (Meaning::Names(names), false) => Axis::categories(names),
            (_, true) => {
                let fault = format!("it needs numbers, and {} has none", quoted(&data.name));
                let error = ErrorKind::UnsuitableColumn.because(fault);
                return Err(error.of_option(&format!("log-{name}")));
            }
        };
        let axis = axis.with_title(options.title.as_ref().unwrap_or(&data.title));
        let axis = options.has_grid.into_iter().fold(axis, Axis::with_grid);
        let [start, end] = options.limits.each_ref().map(|text| {
            let limit = text.as_ref().map(|text| self.limit(text, data)).transpose();
            limit.map_err(|error| error.of_option(&format!("{name}-range")))
        });
        let axis = match (start?, end?) {
            (Some(start), Some(end)) => axis.with_range(start, end),
            (Some(start), None) => axis.with_min(start),
            (None, Some(end)) => axis.with_max(end),
            (None, None) => axis,
        };
        Ok(if options.is_reversed != runs_down { axis.with_reversed(true) } else { axis })
    }

    fn limit(&self, text: &str, data: &ColumnData) -> Result<f64> {
        if data.is_time() {
            return self.parse_time_limit(text);
        }
        let fault =
            |_| ErrorKind::InvalidOption.because(format!("{} is not a number", quoted(text)));
        let duration = Duration::parse(text).map(|duration| duration.seconds(1.0));
        duration.map_or_else(|| text.parse().map_err(fault), Ok)
    }
}

impl Plots {
    /// In the order of the chart's plots.
    pub fn series(&self) -> &[Series] {
        &self.series
    }

    /// A chart of them all.
    pub fn to_chart(&self) -> Chart {
        self.to_chart_with(|plot| plot)
    }

    /// A chart of them all, each as `style` returns it.
    pub fn to_chart_with(&self, mut style: impl FnMut(Plot) -> Plot) -> Chart {
        let [x, y, color] = self.axes.clone();
        let chart = Chart::new().with_x(x).with_y(y).with_color_axis(color);
        self.series.iter().map(|series| style(series.plot.clone())).fold(chart, Chart::with_plot)
    }
}

impl Series {
    fn new(name: String, plot: Plot) -> Self {
        Self { name, plot, left_out: 0, covered: 0, gaps: 0 }
    }

    /// The name of its column, of its group of rows, or of both.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// How many of its rows are drawn, given the `report` on its plot.
    pub fn points(&self, report: &PlotReport) -> u64 {
        report.points + self.covered
    }

    /// How many of its rows are skipped, given the `report` on its plot.
    pub fn skipped(&self, report: &PlotReport) -> u64 {
        (report.skipped + self.left_out).saturating_sub(self.gaps)
    }
}
