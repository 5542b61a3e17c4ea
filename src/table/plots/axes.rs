//! A chart's axes and reference lines, from their columns and the options.

use crate::chart::Axis;
use crate::table::Table;
use crate::table::cell::quoted;
use crate::table::data::{ColumnData, Meaning};
use crate::table::date::DAY_SECONDS;
use crate::table::duration::Duration;
use crate::table::error::{ErrorKind, Result};

/// Changes to an axis, which otherwise follows its column.
#[derive(Clone, Debug, Default)]
pub struct AxisOptions {
    pub(super) title: Option<String>,
    pub(super) is_log: bool,
    pub(super) limits: [Option<String>; 2],
    pub(super) is_reversed: bool,
    pub(super) has_grid: Option<bool>,
}

impl AxisOptions {
    /// No changes.
    pub fn new() -> Self {
        Self::default()
    }

    /// A title in place of the column's name and unit.
    #[must_use]
    pub fn with_title(self, title: impl Into<String>) -> Self {
        Self { title: Some(title.into()), ..self }
    }

    /// Whether it is logarithmic.
    #[must_use]
    pub fn with_log(self, log: bool) -> Self {
        Self { is_log: log, ..self }
    }

    /// Fixes either limit, or both. They are text, since only the column tells whether `2020` is a
    /// number or a year.
    #[must_use]
    pub fn with_range(self, start: Option<&str>, end: Option<&str>) -> Self {
        Self { limits: [start, end].map(|limit| limit.map(String::from)), ..self }
    }

    /// The same, with `limits` for those that are not fixed.
    pub(super) fn or_limits(&self, limits: Option<[f64; 2]>) -> Self {
        let limit =
            |end: usize| self.limits[end].clone().or(limits.map(|it| format!("{:e}", it[end])));
        Self { limits: [0, 1].map(limit), ..self.clone() }
    }

    /// Whether it runs the other way than it would.
    #[must_use]
    pub fn with_reversed(self, reversed: bool) -> Self {
        Self { is_reversed: reversed, ..self }
    }

    /// Whether grid lines cross the chart at its ticks. By default they do, except between names.
    #[must_use]
    pub fn with_grid(self, grid: bool) -> Self {
        Self { has_grid: Some(grid), ..self }
    }
}

impl Table {
    /// `name` is that of its options. With `runs_down` it is reversed by default.
    pub(super) fn axis(
        &self,
        name: &str,
        data: &ColumnData,
        options: &AxisOptions,
        runs_down: bool,
    ) -> Result<Axis> {
        let axis = match (&data.meaning, options.is_log) {
            (Meaning::Numbers, true) => Axis::log(),
            (Meaning::Numbers, false) => Axis::new(),
            (Meaning::Times, false) if data.passes_midnight => {
                Axis::time().with_format(clock_label)
            }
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
            let limit = text.as_ref().map(|text| self.place(text, data)).transpose();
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

    /// Where a number, a time or a name that was typed lies along the axis of `data`.
    pub(super) fn place(&self, text: &str, data: &ColumnData) -> Result<f64> {
        if data.is_time() {
            let time = self.parse_time_limit(text)?;
            let start = data.values.iter().copied().fold(f64::NAN, f64::min);
            let is_next_day = data.passes_midnight && time < start - DAY_SECONDS / 2.0;
            return Ok(if is_next_day { time + DAY_SECONDS } else { time });
        }
        let duration = || Duration::parse(text).map(|duration| duration.seconds(1.0));
        let name = || data.categories()?.iter().position(|name| name == text);
        let place = text.parse().ok().or_else(duration).or_else(|| Some(name()? as f64));
        place.ok_or_else(|| {
            ErrorKind::InvalidOption.because(format!("{} is not a number", quoted(text)))
        })
    }
}

/// Labels seconds from the first midnight of a clock that has no dates.
fn clock_label(seconds: f64) -> String {
    let (day, seconds) = (seconds.div_euclid(DAY_SECONDS), seconds.rem_euclid(DAY_SECONDS));
    let millis = (seconds * 1e3).round() as u32;
    let clock = format!("{:02}:{:02}", millis / 3_600_000, millis / 60_000 % 60);
    match millis % 60_000 {
        0 if millis == 0 => format!("{clock}\nday {}", day + 1.0),
        0 => clock,
        rest => {
            format!("{clock}:{}{}", if rest < 10_000 { "0" } else { "" }, f64::from(rest) / 1e3)
        }
    }
}
