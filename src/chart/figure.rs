//! Figures and their charts.

use super::{Axis, ChartError, ColorMap, Plot, Theme};
use crate::{Error, MAX_FRAME_SIDE, Result};

/// A picture that holds a grid of charts.
///
/// All its sizes are in logical pixels, which [`with_scale`](Self::with_scale) enlarges.
#[derive(Clone, Debug)]
pub struct Figure {
    pub(crate) size: [u32; 2],
    pub(super) scale: f64,
    pub(super) title: String,
    pub(super) theme: Theme,
    pub(super) columns: usize,
    pub(super) charts: Vec<Chart>,
}

impl Figure {
    /// An empty figure, of this size in files and new windows.
    pub fn new(width: u32, height: u32) -> Self {
        Self {
            size: [width, height],
            scale: 1.0,
            title: String::new(),
            theme: Theme::light(),
            columns: 1,
            charts: Vec::new(),
        }
    }

    /// Adds a chart. Charts fill the grid row by row.
    #[must_use]
    pub fn with_chart(mut self, chart: Chart) -> Self {
        self.charts.push(chart);
        self
    }

    /// How many charts stand side by side, one by default.
    #[must_use]
    pub fn with_columns(self, columns: usize) -> Self {
        Self { columns, ..self }
    }

    /// A title above all the charts.
    #[must_use]
    pub fn with_title(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }

    /// Its colours and type.
    #[must_use]
    pub fn with_theme(self, theme: Theme) -> Self {
        Self { theme, ..self }
    }

    /// The pixels to a logical pixel, such as 2 for print. A window uses its display's instead.
    #[must_use]
    pub fn with_scale(self, scale: f64) -> Self {
        Self { scale, ..self }
    }

    /// The size of a file, in pixels.
    pub(super) fn pixels(&self) -> Result<[u32; 2]> {
        self.check()?;
        let [width, height] = self.size.map(|side| (f64::from(side) * self.scale).round() as u32);
        if width == 0 || height == 0 {
            return Err(Error::EmptySize { width, height });
        }
        let side = width.max(height).into();
        Error::check_limit("pixels along one side of a figure", side, MAX_FRAME_SIDE.into())?;
        Ok([width, height])
    }

    pub(super) fn check(&self) -> Result<(), ChartError> {
        ChartError::check((0.1..=100.0).contains(&self.scale), "scale", "from 0.1 to 100")?;
        ChartError::check(self.columns > 0, "number of columns of charts", "above 0")?;
        self.theme.check()
    }

    /// What to call its window.
    #[cfg(feature = "window")]
    pub(crate) fn name(&self) -> &str {
        let titles = self.charts.iter().map(|chart| &chart.title);
        [&self.title]
            .into_iter()
            .chain(titles)
            .find(|title| !title.is_empty())
            .map_or("windrule", String::as_str)
    }

    /// Whether it can change without being replaced.
    #[cfg(feature = "window")]
    pub(crate) fn reads_buffers(&self) -> bool {
        let plots = self.charts.iter().flat_map(|chart| &chart.plots);
        plots.flat_map(Plot::columns).any(|(_, column)| column.host_values().is_none())
    }
}

/// Plots that share their axes.
#[derive(Clone, Debug, Default)]
pub struct Chart {
    pub(super) title: String,
    pub(super) x: Axis,
    pub(super) y: Axis,
    pub(super) color: Axis,
    pub(super) color_map: ColorMap,
    pub(super) hides_legend: bool,
    pub(super) has_equal_scales: Option<bool>,
    pub(super) plots: Vec<Plot>,
}

impl Chart {
    /// Empty axes.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a plot, over the earlier ones.
    #[must_use]
    pub fn with_plot(mut self, plot: Plot) -> Self {
        self.plots.push(plot);
        self
    }

    /// Its title.
    #[must_use]
    pub fn with_title(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }

    /// The horizontal axis.
    #[must_use]
    pub fn with_x(self, x: Axis) -> Self {
        Self { x, ..self }
    }

    /// The vertical axis.
    #[must_use]
    pub fn with_y(self, y: Axis) -> Self {
        Self { y, ..self }
    }

    /// The axis of the values that colours stand for. It shows as a colour bar, or for names as a
    /// legend.
    #[must_use]
    pub fn with_color_axis(self, color: Axis) -> Self {
        Self { color, ..self }
    }

    /// The colours along the colour axis.
    #[must_use]
    pub fn with_color_map(self, color_map: ColorMap) -> Self {
        Self { color_map, ..self }
    }

    /// Whether named plots, colours and bubble sizes are explained. By default they are.
    #[must_use]
    pub fn with_legend(self, legend: bool) -> Self {
        Self { hides_legend: !legend, ..self }
    }

    /// Whether a unit is as long on x as on y, as on a map. By default it is only for images.
    #[must_use]
    pub fn with_equal_scales(self, equal: bool) -> Self {
        Self { has_equal_scales: Some(equal), ..self }
    }
}
