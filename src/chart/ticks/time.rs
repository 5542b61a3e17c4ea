//! Ticks at round dates and times, in UTC.

use std::collections::HashSet;

use jiff::Timestamp;
use jiff::civil::{Date, DateTime};
use jiff::tz::Offset;

use super::{Step, Tick};

const SECOND: i128 = 1_000_000_000;
const MINUTE: i128 = 60 * SECOND;
const HOUR: i128 = 60 * MINUTE;
const DAY: i128 = 24 * HOUR;
const DAYS_A_MONTH: f64 = 30.437;

#[derive(Clone, Copy)]
enum Interval {
    Nanoseconds(i128),
    /// Counted from the first of each month.
    Days(i8),
    Months(i32),
}

impl Interval {
    /// From the shortest up, without end.
    fn all() -> impl Iterator<Item = Self> {
        let round = || Step::at_least(1.0).and_up().map(|step| step.times(1) as i128);
        let sixtieths = |unit| [1, 2, 5, 10, 15, 30].map(|count| count * unit);
        let fixed = (round().take_while(|&nanoseconds| nanoseconds < SECOND))
            .chain(sixtieths(SECOND))
            .chain(sixtieths(MINUTE))
            .chain([1, 2, 3, 6, 12].map(|hours| hours * HOUR));
        (fixed.map(Self::Nanoseconds))
            .chain([1, 2, 4, 7, 14].map(Self::Days))
            .chain([1, 2, 3, 6].map(Self::Months))
            .chain(round().map(|years| Self::Months(12 * years as i32)))
    }

    fn nanoseconds(self) -> f64 {
        match self {
            Self::Nanoseconds(nanoseconds) => nanoseconds as f64,
            Self::Days(days) => f64::from(days) * DAY as f64,
            Self::Months(months) => f64::from(months) * DAYS_A_MONTH * DAY as f64,
        }
    }

    /// Unix nanoseconds that cover the range from `first` to `last`.
    fn moments(self, first: i128, last: i128) -> Vec<i128> {
        let month_of = |moment| {
            let date = civil(moment);
            12 * i32::from(date.year()) + i32::from(date.month()) - 1
        };
        let firsts = |stride: i32| {
            let months = (month_of(first).div_euclid(stride) * stride..=month_of(last))
                .step_by(stride as usize);
            months.filter_map(|month| {
                let year = i16::try_from(month.div_euclid(12)).ok()?;
                Date::new(year, month.rem_euclid(12) as i8 + 1, 1).ok()
            })
        };
        let midnight = |date: Date| date.duration_since(Date::constant(1970, 1, 1)).as_nanos();
        match self {
            Self::Nanoseconds(step) => {
                (first.div_euclid(step)..=last.div_euclid(step)).map(|count| count * step).collect()
            }
            Self::Days(stride) => firsts(1)
                .flat_map(|date| {
                    // A tick just before the next month's first would crowd it.
                    let days =
                        (0..=date.days_in_month() - (3 * stride + 3) / 4).step_by(stride as usize);
                    days.map(move |day| midnight(date) + i128::from(day) * DAY)
                })
                .collect(),
            Self::Months(stride) => firsts(stride).map(midnight).collect(),
        }
    }

    /// The formats of what changes from tick to tick, and of what seldom does.
    fn formats(self) -> (String, &'static str) {
        const DATE: &str = "%-d %b %-Y";
        match self {
            Self::Nanoseconds(step) if step < SECOND => {
                (format!("%H:%M:%S%.{}f", 9 - step.ilog10()), DATE)
            }
            Self::Nanoseconds(step) if step < MINUTE => ("%H:%M:%S".into(), DATE),
            Self::Nanoseconds(_) => ("%H:%M".into(), DATE),
            Self::Days(_) => ("%-d %b".into(), "%-Y"),
            Self::Months(..12) => ("%b".into(), "%-Y"),
            Self::Months(_) => ("%-Y".into(), ""),
        }
    }
}

pub fn choices(epoch: i64, min: f64, max: f64, most: f64) -> impl Iterator<Item = Vec<Tick>> {
    let least = (max - min) * SECOND as f64 / most;
    let intervals = Interval::all().skip_while(move |interval| interval.nanoseconds() < least);
    intervals.map(move |interval| {
        let value = |moment| (moment - i128::from(epoch) * SECOND) as f64 / SECOND as f64;
        let mut moments = interval.moments(moment(epoch, min), moment(epoch, max));
        moments.retain(|&moment| (min..=max).contains(&value(moment)));

        let (fine, coarse) = interval.formats();
        let write = |moment, format: &str| civil(moment).strftime(format).to_string();
        // Times with no date fall on the first day of 1970.
        let is_clock = matches!(interval, Interval::Nanoseconds(_))
            && moments.iter().all(|moment| (0..=DAY).contains(moment));
        let labels = |repeats_context: bool| -> Vec<_> {
            let mut previous = String::new();
            let label = |&moment: &i128| {
                let (label, context) = (write(moment, &fine), write(moment, coarse));
                let is_new = std::mem::replace(&mut previous, context.clone()) != context;
                match moment {
                    DAY if is_clock => label.replacen("00", "24", 1),
                    _ if !is_clock && (is_new || repeats_context) => format!("{label}\n{context}"),
                    _ => label,
                }
            };
            moments.iter().map(label).collect()
        };
        let mut written = labels(false);
        if written.iter().collect::<HashSet<_>>().len() < written.len() {
            written = labels(true);
        }
        let labelled = moments.iter().zip(written);
        labelled.map(|(&moment, label)| Tick::new(value(moment), label)).collect()
    })
}

pub fn read_out(epoch: i64, seconds: f64, resolution: f64) -> String {
    let format = match (resolution * SECOND as f64) as i128 {
        DAY.. => "%F".into(),
        MINUTE.. => "%F %H:%M".into(),
        SECOND.. => "%F %T".into(),
        step => format!("%F %T%.{}f", 9 - step.max(1).ilog10()),
    };
    civil(moment(epoch, seconds)).strftime(&format).to_string()
}

/// In Unix nanoseconds.
fn moment(epoch: i64, seconds: f64) -> i128 {
    let whole = seconds.floor();
    (i128::from(epoch) + whole as i128) * SECOND
        + ((seconds - whole) * SECOND as f64).round() as i128
}

/// A scale keeps its limits within the years that this can hold.
fn civil(moment: i128) -> DateTime {
    Offset::UTC.to_datetime(Timestamp::from_nanosecond(moment).unwrap_or(Timestamp::MAX))
}
