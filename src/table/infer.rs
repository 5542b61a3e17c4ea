//! Inferring a column's type from a sample of its cells.

use super::cell::Kind;
use super::date::Timestamp;
use super::duration::Duration;
use super::layout::mode;
use super::number::Numeral;
use super::rows::Cells;
use crate::loops;

const SAMPLE_CELLS: usize = 1000;

#[derive(Clone)]
pub struct Inferred {
    /// A few cells of another kind do not change it.
    pub kind: Kind,
    pub form: Form,
    /// What stands beside its numbers.
    pub unit: String,
    /// Whether it is text though half its cells or more are numbers or dates.
    pub is_mixed: bool,
}

/// How a column's values are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// Dates with no time of day.
    Days,
    /// Times of day with no date.
    Clock,
    /// Lengths of time, which are numbers of seconds.
    Duration,
    Other,
}

impl Inferred {
    pub fn of(cells: &Cells) -> Self {
        let filled = cells.iter().filter(|cell| !cell.is_empty());
        let step = filled.clone().count().div_ceil(SAMPLE_CELLS).max(1);
        let sample = filled.step_by(step).map(|cell| (cell, Kind::of(cell)));
        let sample: Vec<_> = sample.filter(|&(_, kind)| kind != Kind::Missing).collect();
        let is_nearly_all = |count: usize| sample.len() - count <= (count / 4).max(1);
        let found = sample.iter().map(|&(cell, kind)| match kind {
            Kind::Number => (kind, Numeral::parse(cell).expect("it is a number").unit),
            _ => (kind, String::new()),
        });
        let (kind, unit) = match mode(found) {
            None => (Kind::Missing, String::new()),
            Some((most, count)) if is_nearly_all(count) => most,
            Some(_) => (Kind::Text, String::new()),
        };
        let times = sample.iter().filter(|(_, kind)| *kind == Kind::Time).map(|&(cell, _)| cell);
        let stamps: Vec<_> = times.clone().filter_map(Timestamp::parse).collect();
        let form = match kind {
            Kind::Time if stamps.iter().all(|stamp| !stamp.has_date) => Form::Clock,
            Kind::Time if times.clone().all(|cell| !cell.contains(':')) => Form::Days,
            _ => Form::Other,
        };
        // One cell that no clock could show makes lengths of time of them all.
        let is_length = |cell| Timestamp::parse(cell).is_none() && Kind::of(cell) == Kind::Time;
        let has_length = times.count() > stamps.len()
            || form == Form::Clock
                && loops::position(cells.len(), |row| is_length(cells.get(row))).is_some();
        let lengths = sample.iter().filter(|(cell, _)| as_duration(cell).is_some());
        if has_length && is_nearly_all(lengths.count()) {
            let (kind, form) = (Kind::Number, Form::Duration);
            return Self { kind, form, unit: "s".into(), is_mixed: false };
        }
        let values = sample.iter().filter(|(_, kind)| kind.is_value()).count();
        Self { kind, form, unit, is_mixed: kind == Kind::Text && 2 * values >= sample.len() }
    }
}

/// A cell of a column of durations, where a stopwatch leaves out the minutes until it has one.
pub fn as_duration(cell: &str) -> Option<Duration> {
    Duration::parse(cell).or_else(|| cell.replace(',', ".").parse().ok().map(Duration::Seconds))
}
