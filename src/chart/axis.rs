//! The settings of an axis.

use std::sync::Arc;

/// The x, y or colour axis of a [`Chart`](super::Chart).
///
/// By default its limits follow the data, and it shows numbers, times or names as its columns do.
#[derive(Clone, Debug, Default)]
pub struct Axis {
    pub(super) title: String,
    pub(super) min: Option<f64>,
    pub(super) max: Option<f64>,
    pub(super) kind: Option<AxisKind>,
    pub(super) is_reversed: Option<bool>,
    pub(super) has_grid: Option<bool>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum AxisKind {
    Linear,
    Log,
    Time,
    Categories(Arc<[String]>),
}

impl Axis {
    /// An axis that follows its columns.
    pub fn new() -> Self {
        Self::default()
    }

    /// A linear axis of numbers. Only a density's colours are not linear by default.
    pub fn linear() -> Self {
        Self::of(AxisKind::Linear)
    }

    /// A logarithmic axis. Values that are not above zero count as missing.
    pub fn log() -> Self {
        Self::of(AxisKind::Log)
    }

    /// An axis of dates and times in UTC. Numbers on it, and its limits, are Unix seconds.
    pub fn time() -> Self {
        Self::of(AxisKind::Time)
    }

    /// An axis on which 0, 1, 2 and so on stand for `names`. Columns of names take this order.
    pub fn categories(names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self::of(AxisKind::Categories(names.into_iter().map(Into::into).collect()))
    }

    /// Its title.
    #[must_use]
    pub fn with_title(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }

    /// Fixes both limits. If `start` is the greater, the axis is reversed.
    #[must_use]
    pub fn with_range(self, start: f64, end: f64) -> Self {
        if start > end {
            return self.with_range(end, start).with_reversed(true);
        }
        self.with_min(start).with_max(end)
    }

    /// Fixes the lower limit. What lies past a limit is clipped, or on a colour axis takes the
    /// colour at that end.
    #[must_use]
    pub fn with_min(self, min: f64) -> Self {
        Self { min: Some(min), ..self }
    }

    /// Fixes the upper limit.
    #[must_use]
    pub fn with_max(self, max: f64) -> Self {
        Self { max: Some(max), ..self }
    }

    /// Whether values grow leftwards or downwards. By default only an image's y does.
    #[must_use]
    pub fn with_reversed(self, reversed: bool) -> Self {
        Self { is_reversed: Some(reversed), ..self }
    }

    /// Whether grid lines cross the chart at its ticks. By default they do, except between names.
    #[must_use]
    pub fn with_grid(self, grid: bool) -> Self {
        Self { has_grid: Some(grid), ..self }
    }

    fn of(kind: AxisKind) -> Self {
        Self { kind: Some(kind), ..Self::default() }
    }
}
