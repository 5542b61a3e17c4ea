//! Settling what an axis shows, and between which limits.

use super::axis::AxisKind;
use super::column::{Interner, Meaning};
use super::scale::{Scale, unwarp, warp};
use super::{Axis, ChartError, Column};

/// The share of the data's span that is left free at each end.
pub const MARGIN: f64 = 0.04;
/// Values that differ by less than this share of their size count as one.
const RELATIVE_EPSILON: f64 = 1e-13;
const DAY: f64 = 86_400.0;

/// Collects what must fit on one axis.
#[derive(Clone)]
pub struct Limits {
    name: &'static str,
    pub axis: Axis,
    pub meaning: Meaning,
    pub is_log: bool,
    /// Warped values, each with the share of the span that it wants free on both sides.
    values: Vec<(f64, f64)>,
}

impl Limits {
    /// Agrees on what `columns` mean, and brings them to one epoch or one list of names.
    /// `has_numbers` tells of values on the axis that are in no column.
    pub fn new(
        name: &'static str,
        axis: Axis,
        mut columns: Vec<&mut Column>,
        has_numbers: bool,
    ) -> Result<Self, ChartError> {
        let meanings = || columns.iter().map(|column| column.meaning());
        let has_numbers = has_numbers || meanings().any(|meaning| *meaning == Meaning::Numbers);
        let first_epoch = meanings().find_map(|meaning| match meaning {
            Meaning::Times { epoch } => Some(*epoch),
            _ => None,
        });
        let mut lists = meanings().filter_map(|meaning| match meaning {
            Meaning::Categories(names) => Some(names),
            _ => None,
        });
        let given = match &axis.kind {
            Some(AxisKind::Categories(names)) => Some(names),
            _ => None,
        };
        let is_time = first_epoch.is_some() || axis.kind == Some(AxisKind::Time);
        let mixed = |first, second| Err(ChartError::MixedAxis { axis: name, first, second });

        let meaning = match given.or_else(|| lists.next()) {
            Some(_) if is_time => return mixed("names", "times"),
            Some(_) if has_numbers && given.is_none() => return mixed("names", "numbers"),
            Some(first) => {
                let mut interner = Interner::of(first.iter());
                for name in lists.flat_map(|names| names.iter()) {
                    interner.index(name);
                }
                Meaning::Categories(interner.names.into())
            }
            // Numbers count from 1970, and those on the device cannot be shifted.
            None if is_time => {
                Meaning::Times { epoch: first_epoch.filter(|_| !has_numbers).unwrap_or(0) }
            }
            None => Meaning::Numbers,
        };
        let is_log = axis.kind == Some(AxisKind::Log);
        if is_log && meaning != Meaning::Numbers {
            return mixed(if is_time { "times" } else { "names" }, "a log scale");
        }
        columns.iter_mut().for_each(|column| column.align(&meaning));
        Ok(Self { name, axis, meaning, is_log, values: Vec::new() })
    }

    /// The axis' own limits, in the terms of its columns.
    pub fn fixed(&self) -> [Option<f64>; 2] {
        let epoch = self.blank().epoch();
        [self.axis.min, self.axis.max].map(|limit| limit.map(|limit| limit - epoch))
    }

    pub fn emptied(&self) -> Self {
        Self { values: Vec::new(), ..self.clone() }
    }

    /// Makes room for what an axis that it is shared with holds.
    pub fn merge(&mut self, other: &Self) {
        self.values.extend(&other.values);
    }

    /// Of values in a caller's terms.
    pub fn include_given(&mut self, values: Vec<f64>, margin: f64) {
        let epoch = self.blank().epoch();
        self.include(values.into_iter().map(|value| value - epoch), margin);
    }

    pub fn include(&mut self, values: impl IntoIterator<Item = f64>, margin: f64) {
        let is_log = self.is_log;
        self.include_warped(values.into_iter().map(|value| warp(value, is_log)), margin);
    }

    pub fn include_warped(&mut self, values: impl IntoIterator<Item = f64>, margin: f64) {
        let finite = values.into_iter().filter(|value| value.is_finite());
        self.values.extend(finite.map(|value| (value, margin)));
    }

    /// The least and the greatest warped value so far.
    pub fn included(&self) -> Option<[f64; 2]> {
        extent(self.values.iter().map(|&(value, _)| value))
    }

    pub fn settle(&self, is_reversed: bool) -> Result<Scale, ChartError> {
        let [fixed_min, fixed_max] = self.fixed();
        let warped = |limit: Option<f64>| limit.map(|limit| warp(limit, self.is_log));
        let [low, high] = self.natural(warped(fixed_min), warped(fixed_max));
        let min = fixed_min.unwrap_or_else(|| unwarp(low, self.is_log));
        let max = fixed_max.unwrap_or_else(|| unwarp(high, self.is_log));

        let is_reversed = self.axis.is_reversed.unwrap_or(is_reversed);
        let (start, end) = if is_reversed { (max, min) } else { (min, max) };
        let scale = Scale { start, end, ..self.blank() };
        let is_below_log = self.is_log && [min, max].iter().any(|&limit| limit <= 0.0);
        let fault = match () {
            () if is_below_log => Some("a log axis lies above zero"),
            () if min > max => Some("its lower limit is above its upper one"),
            () => scale.fault(),
        };
        let (axis, start, end) = (self.name, start + scale.epoch(), end + scale.epoch());
        fault
            .map_or(Ok(scale), |reason| Err(ChartError::InvalidLimits { axis, start, end, reason }))
    }

    /// Warped limits for the ends that are not fixed.
    fn natural(&self, min: Option<f64>, max: Option<f64>) -> [f64; 2] {
        let [low, high] = match (&self.meaning, self.included()) {
            (Meaning::Categories(names), included) => {
                let slots = [-0.5, names.len().max(1) as f64 - 0.5];
                let all = slots.into_iter().chain(included.into_iter().flatten());
                return extent(all).unwrap_or(slots);
            }
            (_, Some(included)) => included,
            (Meaning::Times { .. }, None) => [0.0, DAY],
            (_, None) => [0.0, if self.is_log { 10_f64.log2() } else { 1.0 }],
        };
        let [low, high] = [min.unwrap_or(low), max.unwrap_or(high)];
        let span = high - low;
        if span > RELATIVE_EPSILON * low.abs().max(high.abs()) {
            let padded =
                |&(value, margin): &(f64, f64)| [value - margin * span, value + margin * span];
            return extent(self.values.iter().flat_map(padded)).unwrap_or([low, high]);
        }
        let middle = min.or(max).unwrap_or(low);
        let room = match self.meaning {
            Meaning::Times { .. } => DAY,
            _ if self.is_log || middle == 0.0 => 1.0,
            _ => 0.05 * middle.abs(),
        };
        [middle - room, middle + room]
    }

    fn blank(&self) -> Scale {
        Scale { meaning: self.meaning.clone(), is_log: self.is_log, start: 0.0, end: 0.0 }
    }
}

/// The least and the greatest of `values`.
pub fn extent(values: impl IntoIterator<Item = f64>) -> Option<[f64; 2]> {
    let widen = |[low, high]: [f64; 2], [other, _]: [f64; 2]| [low.min(other), high.max(other)];
    values.into_iter().map(|value| [value; 2]).reduce(widen)
}
