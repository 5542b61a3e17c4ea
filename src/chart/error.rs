//! What can be wrong with a figure.

/// What is wrong with a figure, or with saving it.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ChartError {
    /// An axis cannot run between its limits.
    #[error("the {axis} axis cannot run from {start:?} to {end:?}: {reason}")]
    InvalidLimits {
        /// `x`, `y` or `colour`.
        axis: &'static str,
        /// Its first limit.
        start: f64,
        /// Its second limit.
        end: f64,
        /// What stands in the way.
        reason: &'static str,
    },

    /// The columns on one axis, or a column and its axis, do not measure the same kind of thing.
    #[error("the {axis} axis cannot show {first} together with {second}")]
    MixedAxis {
        /// `x`, `y` or `colour`.
        axis: &'static str,
        /// One kind.
        first: &'static str,
        /// The other.
        second: &'static str,
    },

    /// A plot was given a setting that its kind has no use for.
    #[error("{kind} takes no {setting}")]
    UselessSetting {
        /// The kind of plot.
        kind: &'static str,
        /// The setting.
        setting: &'static str,
    },

    /// A setting is out of its range.
    #[error("the {setting} must be {rule}")]
    InvalidSetting {
        /// The setting.
        setting: &'static str,
        /// What it may be.
        rule: &'static str,
    },

    /// The labels leave no room for the charts, even in the smallest type.
    #[error("{width}x{height} pixels are too few for this figure's charts and labels")]
    NoRoom {
        /// The figure's width.
        width: u32,
        /// The figure's height.
        height: u32,
    },

    /// A figure could not be saved. A file that was there is as it was.
    #[error("cannot write {path}: {reason}")]
    CannotSave {
        /// Where it was to go.
        path: String,
        /// Why it could not.
        reason: String,
    },
}

impl ChartError {
    /// Passes if the `setting` keeps to its `rule`.
    pub(super) fn check(
        keeps: bool,
        setting: &'static str,
        rule: &'static str,
    ) -> Result<(), Self> {
        if keeps { Ok(()) } else { Err(Self::InvalidSetting { setting, rule }) }
    }

    /// Passes for a length that can be drawn.
    pub(super) fn check_length(length: f64, setting: &'static str) -> Result<(), Self> {
        Self::check(length > 0.0 && length <= 1e4, setting, "above 0 and at most 10000")
    }
}
