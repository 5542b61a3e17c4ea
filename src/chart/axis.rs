//! The settings of an axis.

use std::fmt;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

/// The numbers of a chart's axes.
pub(super) const X: usize = 0;
pub(super) const Y: usize = 1;
pub(super) const Y2: usize = 2;
/// A 3D chart has this in place of a second y.
pub(super) const Z: usize = 2;
pub(super) const COLOR: usize = 3;

/// The x, y, z or colour axis of a [`Chart`](super::Chart).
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
    pub(super) is_hidden: bool,
    /// Rising, each with its label if it was given one.
    pub(super) ticks: Option<Vec<(f64, Option<String>)>>,
    pub(super) format: Option<Format>,
}

pub(super) struct Format(pub AssertUnwindSafe<Arc<dyn Fn(f64) -> String + Send + Sync>>);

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

    /// Whether grid lines cross the chart at its ticks. By default they do, except between names
    /// and under contour lines or streamlines.
    #[must_use]
    pub fn with_grid(self, grid: bool) -> Self {
        Self { has_grid: Some(grid), ..self }
    }

    /// Whether it is drawn, with its ticks, title and grid lines. Hidden, it still has its limits.
    #[must_use]
    pub fn with_visible(self, visible: bool) -> Self {
        Self { is_hidden: !visible, ..self }
    }

    /// Ticks at these values alone. Those outside its limits are left out.
    #[must_use]
    pub fn with_ticks(self, values: impl IntoIterator<Item = f64>) -> Self {
        self.with_own_ticks(values.into_iter().map(|value| (value, None)).collect())
    }

    /// The same with a label for each, as in `[(0.0, "0"), (PI, "π")]`.
    #[must_use]
    pub fn with_labelled_ticks(
        self,
        ticks: impl IntoIterator<Item = (f64, impl Into<String>)>,
    ) -> Self {
        self.with_own_ticks(
            ticks.into_iter().map(|(value, label)| (value, Some(label.into()))).collect(),
        )
    }

    /// Writes the label of a tick at a number or at a time in Unix seconds, as in
    /// `|share| format!("{:.0}%", 100.0 * share)`.
    #[must_use]
    pub fn with_format(self, format: impl Fn(f64) -> String + Send + Sync + 'static) -> Self {
        Self { format: Some(Format(AssertUnwindSafe(Arc::new(format)))), ..self }
    }

    /// Takes from an axis that it is shared with whatever of their scale it leaves open.
    pub(super) fn or(self, other: &Self) -> Self {
        Self {
            min: self.min.or(other.min),
            max: self.max.or(other.max),
            kind: self.kind.or_else(|| other.kind.clone()),
            is_reversed: self.is_reversed.or(other.is_reversed),
            ..self
        }
    }

    fn with_own_ticks(self, mut ticks: Vec<(f64, Option<String>)>) -> Self {
        ticks.sort_by(|a, b| a.0.total_cmp(&b.0));
        ticks.dedup_by_key(|tick| tick.0);
        Self { ticks: Some(ticks), ..self }
    }

    fn of(kind: AxisKind) -> Self {
        Self { kind: Some(kind), ..Self::default() }
    }
}

impl Clone for Format {
    fn clone(&self) -> Self {
        Self(AssertUnwindSafe(Arc::clone(&self.0)))
    }
}

impl fmt::Debug for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Format").finish_non_exhaustive()
    }
}
