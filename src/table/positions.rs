//! A column along x, where numbers may stand for times and a date may have its clock beside it.

use super::Table;
use super::cell::{folded, label, quoted};
use super::column::Column;
use super::date::{self, DAY_SECONDS, ORDERS, Timestamp};
use super::error::{ErrorKind, Result, option};
use super::options::Dates;

/// The day of 1 January 1970, as spreadsheets count.
const SERIAL_EPOCH: f64 = 25_569.0;
/// Those of about 1955 to 2064.
const LIKELY_SERIALS: std::ops::Range<f64> = 20_000.0..60_000.0;
/// Those of about 2001 to 2065.
const LIKELY_NANOSECONDS: std::ops::Range<f64> = 1e18..3e18;
/// Rounding moves a mark visibly if it is over this share of an axis.
const VISIBLE_SHARE: f64 = 1.0 / 8192.0;

impl Table {
    /// As [`values`](Self::values), for the x axis.
    pub(super) fn positions(&self, column: usize) -> Result<Column> {
        let mut read = self.read_values(column)?;
        let name: String = folded(&self.names[column]).collect();
        let is_named_date = name.contains("date") || name == "day" || name.contains("datum");
        let all = |test: fn(f64) -> bool| {
            let mut finite = read.values.iter().filter(|value| value.is_finite()).peekable();
            finite.peek().is_some() && finite.all(|&value| test(value))
        };
        let (title, dates) = (quoted(&read.title), option("dates"));
        let to_seconds: Option<fn(f64) -> f64> = match self.options.dates {
            _ if read.is_time => None,
            Some(Dates::Unix) => Some(|seconds| seconds),
            Some(Dates::UnixMs) => Some(|milliseconds| milliseconds / 1e3),
            Some(Dates::UnixUs) => Some(|microseconds| microseconds / 1e6),
            Some(Dates::UnixNs) => Some(|nanoseconds| nanoseconds / 1e9),
            Some(Dates::Serial) => Some(|days| (days - SERIAL_EPOCH) * DAY_SECONDS),
            asked
                if (is_named_date || asked == Some(Dates::Ymd))
                    && all(|number| date::from_compact(number).is_some()) =>
            {
                Some(|number| date::from_compact(number).unwrap_or(f64::NAN))
            }
            _ if is_named_date && all(|number| LIKELY_SERIALS.contains(&number)) => {
                self.warn(format!(
                    "{title} is drawn as numbers; if they are a spreadsheet's dates, give {dates} serial"
                ));
                None
            }
            _ if all(|number| LIKELY_NANOSECONDS.contains(&number)) => {
                self.note(format!(
                    "{title} is drawn as numbers; if they are nanoseconds since 1970, give {dates} unix-ns"
                ));
                None
            }
            _ => None,
        };
        if let Some(to_seconds) = to_seconds {
            read.values.iter_mut().for_each(|value| *value = to_seconds(*value));
        }
        let Some((first, values)) = self.exact_offsets(column, &read) else {
            return Ok(Column { is_time: read.is_time || to_seconds.is_some(), ..read });
        };
        let (name, start) = (self.name(column), label(self.columns[column].get(first)));
        self.note(format!(
            "{} is counted from {start}, as its values differ only in their last digits",
            quoted(&name)
        ));
        let unit = if read.is_time { "s " } else { "" };
        Ok(Column { title: format!("{name} ({unit}after {start})"), values, is_time: false })
    }

    /// If rounding to `f64` shows in what was `read`: the first row that has a value, and how far
    /// from that each cell is, in the cells' own unit or in seconds.
    pub(super) fn exact_offsets(&self, column: usize, read: &Column) -> Option<(usize, Vec<f64>)> {
        let values = &read.values;
        let first = values.iter().position(|value| value.is_finite())?;
        let reach = |values: &[f64]| {
            let distances = values.iter().map(|value| (value - values[first]).abs());
            distances.filter(|distance| distance.is_finite()).fold(0.0, f64::max)
        };
        let rounded_reach = reach(values);
        if values[first].abs() * f64::EPSILON <= rounded_reach * VISIBLE_SHARE {
            return None;
        }
        let billionths = |row: usize| {
            let cell = self.columns[column].get(row);
            if !read.is_time {
                return in_billionths(cell);
            }
            let fraction = Timestamp::parse(cell)?.fraction();
            let seconds = (values[row] - fraction).round() as i128;
            Some(seconds * 1_000_000_000 + (fraction * 1e9).round() as i128)
        };
        let start = billionths(first)?;
        let offset = |row: usize| match values[row].is_finite() {
            true => Some((billionths(row)? - start) as f64 / 1e9),
            false => Some(f64::NAN),
        };
        let offsets: Vec<_> = (0..values.len()).map(offset).collect::<Option<_>>()?;
        let exact_reach = reach(&offsets);
        let is_moved = |(value, offset): (&f64, &f64)| {
            let share = (value - values[first]) / rounded_reach.max(f64::MIN_POSITIVE);
            (share - offset / exact_reach).abs() > VISIBLE_SHARE
        };
        values.iter().zip(&offsets).any(is_moved).then_some((first, offsets))
    }

    /// The moments that a column of dates and a column of times of day give together.
    pub(super) fn moments(&self, days: usize, clock: usize) -> Result<Column> {
        let (mut read, times) = (self.positions(days)?, self.read_values(clock)?);
        read.values.iter_mut().zip(times.values).for_each(|(day, time)| *day += time);
        Ok(Column { title: format!("{} and {}", read.title, times.title), ..read })
    }

    /// Seconds since 1970 for a limit that was typed: a year, a date, or those seconds.
    pub(super) fn parse_time_limit(&self, text: &str) -> Result<f64> {
        let year = (text.len() == 4).then(|| Timestamp::parse(&format!("{text}-01"))).flatten();
        let Some(stamp) = year.or_else(|| Timestamp::parse(text)) else {
            let fault =
                |_| ErrorKind::InvalidOption.because(format!("{} is no date", quoted(text)));
            let number = text.parse().map_err(fault)?;
            return Ok(date::from_compact(number).unwrap_or(number));
        };
        let mut readings = ORDERS.iter().filter_map(|&order| stamp.likely_seconds(order));
        let only = readings.next().filter(|&first| readings.all(|other| other == first));
        let asked = self.options.dates.and_then(|order| stamp.seconds(order));
        asked.or(only).ok_or_else(|| {
            ErrorKind::Ambiguous
                .because(format!("{} is ambiguous; write it as 2024-01-31", quoted(text)))
        })
    }
}

/// A plain decimal number times 10⁹, if that is whole.
fn in_billionths(cell: &str) -> Option<i128> {
    let (whole, fraction) = cell.split_once(['.', ',']).unwrap_or((cell, ""));
    let fits = whole.len() <= 28 && fraction.len() <= 9;
    fits.then(|| format!("{whole}{fraction:0<9}").parse().ok())?
}

/// Times of day as seconds from the first day's midnight, if they keep rising or keep falling once
/// each leap of over half a day is taken to pass midnight.
pub fn across_midnights(times: impl Iterator<Item = f64>) -> Option<Vec<f64>> {
    /// A log's clock is put back by this much in autumn.
    const SETBACK: f64 = 3600.0;
    let (mut last, mut days, mut least_days) = (f64::NAN, 0.0, 0.0_f64);
    let (mut ahead, mut back) = (0.0_f64, 0.0_f64);
    let mut run: Vec<_> = times.collect();
    if run.iter().filter(|time| time.is_finite()).is_sorted() {
        return Some(run);
    }
    for time in run.iter_mut().filter(|time| time.is_finite()) {
        let step = *time - std::mem::replace(&mut last, *time);
        let passed = if step.abs() > DAY_SECONDS / 2.0 { -step.signum() } else { 0.0 };
        let step = step + passed * DAY_SECONDS;
        (ahead, back) = (ahead + step.max(0.0), back + (-step).max(0.0));
        days += passed;
        least_days = least_days.min(days);
        *time += days * DAY_SECONDS;
    }
    let setbacks = ahead.min(back);
    (setbacks <= SETBACK && 4.0 * setbacks <= ahead.max(back))
        .then(|| run.iter().map(|time| time - least_days * DAY_SECONDS).collect())
}
