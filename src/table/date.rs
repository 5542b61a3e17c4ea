//! Dates and times as people write them.

use jiff::civil::{Date, Time};
use jiff::fmt::strtime;

use super::options::Dates;

const EPOCH: Date = Date::constant(1970, 1, 1);
pub const DAY_SECONDS: f64 = 86_400.0;

/// The orders in which three numbers can be a date.
pub const ORDERS: [Dates; 3] = [Dates::Dmy, Dates::Mdy, Dates::Ymd];

/// As in POSIX, a two-digit year from here up is in the 1900s.
const CENTURY_PIVOT: i16 = 69;

/// A moment whose order of day and month is yet to be settled.
#[derive(Debug, PartialEq)]
pub struct Timestamp {
    /// Its date by each of [`ORDERS`] that it can be read in. There is at least one.
    dates: [Option<Date>; 3],
    /// Whether a year in front would be so unusual that it must be asked for.
    year_first_is_rare: bool,
    /// From that date's midnight in UTC, or in no zone.
    seconds: f64,
    pub has_zone: bool,
    /// If not, it is a time of day on the first day of 1970.
    pub has_date: bool,
}

impl Timestamp {
    pub fn parse(cell: &str) -> Option<Self> {
        let clock_start = cell.find(':').map_or(cell.len(), |colon| {
            cell[..colon].trim_end_matches(|c: char| c.is_ascii_digit()).len()
        });
        let (day, clock) = cell.split_at(clock_start);
        let (seconds, has_zone) = if clock.is_empty() { (0.0, false) } else { read_clock(clock)? };
        let (dates, year_first_is_rare) = match day.strip_suffix('T').unwrap_or(day) {
            "" if !clock.is_empty() => ([Some(EPOCH); 3], false),
            day => read_day(day.trim_end())?,
        };
        let has_date = !matches!(day, "" | "T");
        (dates != [None; 3]).then_some(Self {
            dates,
            year_first_is_rare,
            seconds,
            has_zone,
            has_date,
        })
    }

    /// Seconds since 1970, if it can be read in `order`.
    pub fn seconds(&self, order: Dates) -> Option<f64> {
        let date = self.dates[ORDERS.iter().position(|&known| known == order)?]?;
        Some(midnight(date) + self.seconds)
    }

    /// How far it is past a whole second, to more digits than [`seconds`](Self::seconds) has.
    pub fn fraction(&self) -> f64 {
        self.seconds.rem_euclid(1.0)
    }

    /// As [`seconds`](Self::seconds), but leaving out a reading that few would mean.
    pub fn likely_seconds(&self, order: Dates) -> Option<f64> {
        self.seconds(order).filter(|_| order != Dates::Ymd || !self.year_first_is_rare)
    }
}

fn midnight(date: Date) -> f64 {
    date.duration_since(EPOCH).as_secs_f64()
}

/// Seconds since 1970 for a number such as 20240131.
pub fn from_compact(number: f64) -> Option<f64> {
    let digits = Some(number as i32).filter(|&digits| f64::from(digits) == number)?;
    let (year, month, day) = (digits / 10_000, digits / 100 % 100, digits % 100);
    let year = Some(year).filter(|year| (1000..=9999).contains(year))?;
    Date::new(year as i16, month as i8, day as i8).ok().map(midnight)
}

pub fn month_named(word: &str) -> Option<i8> {
    let word = if word.eq_ignore_ascii_case("sept") { "sep" } else { word };
    let is_word = word.len() >= 3 && word.starts_with(char::is_alphabetic);
    ["%b", "%B"]
        .iter()
        .filter(|_| is_word)
        .find_map(|form| strtime::parse(form, word).ok()?.month())
}

fn is_weekday(word: &str) -> bool {
    word.starts_with(char::is_alphabetic)
        && ["%a", "%A"].iter().any(|form| strtime::parse(form, word).is_ok())
}

/// The date in each of [`ORDERS`], and whether a year in front is rare.
fn read_day(text: &str) -> Option<([Option<Date>; 3], bool)> {
    let words = text.split(['-', '/', '.', ',', ' ', '年', '月', '日']);
    let mut words = words.filter(|word| !word.is_empty() && !is_weekday(word));
    let (a, b, c) = (words.next()?, words.next()?, words.next());
    if words.next().is_some() || !text.starts_with(char::is_alphanumeric) {
        return None;
    }
    let has_name = [a, b].iter().any(|word| month_named(word).is_some());
    let is_dotted = text.contains('.');
    // Numbers are written with commas and spaces too, and with one point.
    if !has_name && (text.contains(',') || !text.contains(['-', '/', '年']) && !is_dotted) {
        return None;
    }
    let only = |date| Some(([date; 3], false));
    match c {
        None if is_dotted && !has_name => None,
        None if a.len() == 4 && month_named(a).is_none() => only(date(a, b, "1")),
        None if b.len() == 4 => only(date(b, a, "1")),
        None => None,
        Some(c) if month_named(a).is_some() => only(date(c, a, b)),
        Some(c) if a.len() == 4 && a.bytes().all(|byte| byte.is_ascii_digit()) => {
            only(date(a, b, c))
        }
        Some(c) if has_name => only(date(c, b, a)),
        // 1.2.10 is a version.
        Some(c) if is_dotted && c.len() == 2 && a.len() + b.len() < 4 => None,
        Some(c) => {
            let day_first = date(c, b, a);
            // Those who write points put the day first.
            let month_first = date(c, a, b).filter(|_| !is_dotted || day_first.is_none());
            Some(([day_first, month_first, date(a, b, c)], !text.contains('-')))
        }
    }
}

fn date(year: &str, month: &str, day: &str) -> Option<Date> {
    let year = match (year.len(), year.parse().ok()?) {
        (4, year) => year,
        (2, year @ CENTURY_PIVOT..) => 1900 + year,
        (2, year) => 2000 + year,
        _ => return None,
    };
    let small = |word: &str| word.parse().ok().filter(|_| word.len() <= 2);
    let ordinal = ["st", "nd", "rd", "th"].iter().find_map(|suffix| day.strip_suffix(suffix));
    Date::new(year, small(month).or_else(|| month_named(month))?, small(ordinal.unwrap_or(day))?)
        .ok()
}

/// Seconds from midnight, in UTC if it names its zone, and whether it does.
fn read_clock(text: &str) -> Option<(f64, bool)> {
    let (clock, offset) = text.split_at(text.find(['+', '-']).unwrap_or(text.len()));
    let in_utc =
        ["Z", "z", "UTC", "GMT"].iter().find_map(|zone| clock.trim_end().strip_suffix(zone));
    let clock = in_utc.unwrap_or(clock).trim_end();
    let form = match (clock.matches(':').count(), clock.ends_with(['m', 'M'])) {
        (1, false) => "%H:%M",
        (1, true) => "%I:%M %p",
        (_, false) => "%H:%M:%S%.f",
        (_, true) => "%I:%M:%S%.f %p",
    };
    let since_midnight = match clock {
        "24:00" | "24:00:00" => DAY_SECONDS,
        _ => {
            let time = Time::strptime(form, clock.replace(',', ".")).ok()?;
            time.duration_since(Time::midnight()).as_secs_f64()
        }
    };
    let ahead = match offset {
        "" => 0,
        _ => (["%:::z", "%z"].iter())
            .find_map(|form| strtime::parse(form, offset).ok()?.offset())?
            .seconds(),
    };
    let seconds = since_midnight - f64::from(ahead);
    Some((seconds, in_utc.is_some() || !offset.is_empty()))
}
