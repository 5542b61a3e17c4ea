//! A grid of charts.

use super::axis::{COLOR, X, Y};
use super::{Chart, ChartError, Theme};
use crate::{Error, MAX_FRAME_SIDE, Result};

/// A logical pixel is a CSS pixel.
const PIXELS_AN_INCH: f64 = 96.0;
const MM_AN_INCH: f64 = 25.4;

/// Which of a figure's charts have one scale along an axis.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Sharing {
    /// Each has its own.
    #[default]
    None,
    /// All have the same.
    All,
    /// Those that begin in the same column.
    Columns,
    /// Those that begin in the same row.
    Rows,
}

/// A picture that holds a grid of charts.
///
/// All its sizes are in logical pixels, which [`with_scale`](Self::with_scale) enlarges.
#[derive(Clone, Debug)]
pub struct Figure {
    pub(crate) size: [u32; 2],
    /// Its width and height on paper, if that is how they were given.
    pub(super) inches: Option<[f64; 2]>,
    pub(super) scale: f64,
    pub(super) title: String,
    pub(super) theme: Theme,
    pub(super) has_math: bool,
    pub(super) columns: usize,
    /// For each axis by its number.
    pub(super) sharing: [Sharing; 4],
    pub(super) charts: Vec<Chart>,
}

impl Figure {
    /// An empty figure, of this size in files and new windows.
    pub fn new(width: u32, height: u32) -> Self {
        Self {
            size: [width, height],
            inches: None,
            scale: 1.0,
            has_math: false,
            sharing: Default::default(),
            title: String::new(),
            theme: Theme::light(),
            columns: 1,
            charts: Vec::new(),
        }
    }

    /// An empty figure of this size on paper, which its files state. A logical pixel is a 96th of
    /// an inch, so type of size 12 has 9 points. Its resolution is 300 pixels to an inch.
    pub fn in_inches(width: f64, height: f64) -> Self {
        let [across, down] = [width, height].map(|side| (side * PIXELS_AN_INCH).round() as u32);
        Self { inches: Some([width, height]), ..Self::new(across, down) }.with_resolution(300.0)
    }

    /// The same in millimetres.
    pub fn in_mm(width: f64, height: f64) -> Self {
        Self::in_inches(width / MM_AN_INCH, height / MM_AN_INCH)
    }

    /// The pixels to an inch, which is another way to give its [scale](Self::with_scale). Files of
    /// pixels state it.
    #[must_use]
    pub fn with_resolution(self, pixels_per_inch: f64) -> Self {
        let inches = self.inches.unwrap_or(self.size.map(|side| f64::from(side) / PIXELS_AN_INCH));
        Self { inches: Some(inches), scale: pixels_per_inch / PIXELS_AN_INCH, ..self }
    }

    /// Which charts have the same x axis. Its limits hold the data of them all, or are the first
    /// that any of them fixes. A chart right above another of them has no labels there.
    #[must_use]
    pub fn with_shared_x(mut self, sharing: Sharing) -> Self {
        self.sharing[X] = sharing;
        self
    }

    /// The same for y. A chart to the right of another of them has no labels there.
    #[must_use]
    pub fn with_shared_y(mut self, sharing: Sharing) -> Self {
        self.sharing[Y] = sharing;
        self
    }

    /// The same for the colour axis.
    #[must_use]
    pub fn with_shared_colors(mut self, sharing: Sharing) -> Self {
        self.sharing[COLOR] = sharing;
        self
    }

    /// Whether what stands between dollar signs in any label is a formula, as in `$u_h^2$` or
    /// `$\alpha_{\mathrm{max}}$`. It may have subscripts, superscripts, Greek letters and common
    /// signs under their names in TeX. `\$` is a dollar sign.
    #[must_use]
    pub fn with_math(self, math: bool) -> Self {
        Self { has_math: math, ..self }
    }

    /// Adds a chart. Each takes the next place that is free for it, row by row.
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

    /// The width and height in pixels of a file of it, and of a target that would hold the same.
    pub fn pixels(&self) -> Result<[u32; 2]> {
        self.check()?;
        let [width, height] = self
            .inches
            .map_or(self.size.map(f64::from), |inches| inches.map(|side| side * PIXELS_AN_INCH))
            .map(|side| (side * self.scale).round() as u32);
        if width == 0 || height == 0 {
            return Err(Error::EmptySize { width, height });
        }
        let side = width.max(height).into();
        Error::check_limit("pixels along one side of a figure", side, MAX_FRAME_SIDE.into())?;
        Ok([width, height])
    }

    /// The pixels to an inch in a file, if it has a size on paper.
    pub(super) fn resolution(&self, unit: f64) -> Option<f64> {
        self.inches.map(|_| unit * PIXELS_AN_INCH)
    }

    pub(super) fn check(&self) -> Result<(), ChartError> {
        ChartError::check((0.1..=100.0).contains(&self.scale), "scale", "from 0.1 to 100")?;
        ChartError::check(self.columns > 0, "number of columns of charts", "above 0")?;
        let fits = |[columns, rows]: [usize; 2]| {
            (1..=self.columns.min(100)).contains(&columns) && (1..=100).contains(&rows)
        };
        let spans_fit = self.charts.iter().all(|chart| chart.span.is_none_or(fits));
        ChartError::check(
            spans_fit,
            "span of a chart",
            "from 1 to 100, and within the figure's columns",
        )?;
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
        plots.flat_map(super::Plot::columns).any(|(_, column)| column.host_values().is_none())
    }
}
