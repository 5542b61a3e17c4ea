//! Lengths of time as stopwatches, spreadsheets and programs write them.

use jiff::SignedDuration;

use super::date::DAY_SECONDS;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Duration {
    Seconds(f64),
    /// Two whole fields, as in `27:30`, counted in the smaller one: seconds or minutes.
    Pair(f64),
}

impl Duration {
    /// Reads `1:12.480`, `27:00:00`, `2 days, 3:00:00`, `2-03:00:00`, `1h30m` and `PT1H30M`.
    pub fn parse(cell: &str) -> Option<Self> {
        let unsigned = cell.strip_prefix(['-', '−', '+']).unwrap_or(cell);
        let sign = if cell.starts_with(['-', '−']) { -1.0 } else { 1.0 };
        if !unsigned.starts_with(|c: char| c.is_ascii_digit() || c == 'P') {
            return None;
        }
        let Some(colon) = unsigned.find(':') else {
            return Some(Self::Seconds(cell.parse::<SignedDuration>().ok()?.as_secs_f64()));
        };
        let days = unsigned[..colon].trim_end_matches(|c: char| c.is_ascii_digit());
        let clock = read_fields(&unsigned[days.len()..])?;
        if days.is_empty() {
            return Some(match clock {
                Self::Seconds(seconds) => Self::Seconds(sign * seconds),
                Self::Pair(count) => Self::Pair(sign * count),
            });
        }
        let days = days.trim_end_matches([' ', ',', '+']);
        let days = ["days", "day", "d", "-"].iter().find_map(|mark| days.strip_suffix(mark))?;
        // Python's sign belongs to the days alone: a second before zero is `-1 day, 23:59:59`.
        Some(Self::Seconds(sign * whole(days.trim_end())? * DAY_SECONDS + clock.seconds(60.0)))
    }

    /// `pair_unit` is the seconds in the smaller field of a pair.
    pub fn seconds(self, pair_unit: f64) -> f64 {
        match self {
            Self::Seconds(seconds) => seconds,
            Self::Pair(count) => count * pair_unit,
        }
    }
}

fn read_fields(clock: &str) -> Option<Duration> {
    let (fields, fraction) = clock.split_once(['.', ',']).unwrap_or((clock, ""));
    let mut fields = fields.split(':');
    let sixtieths = |field: &str| whole(field).filter(|&count| field.len() == 2 && count < 60.0);
    let pair = 60.0 * whole(fields.next()?)? + sixtieths(fields.next()?)?;
    let seconds = match (fields.next(), fields.next()) {
        (None, _) if fraction.is_empty() => return Some(Duration::Pair(pair)),
        (None, _) => pair,
        (Some(seconds), None) => 60.0 * pair + sixtieths(seconds)?,
        _ => return None,
    };
    let is_digits = fraction.bytes().all(|byte| byte.is_ascii_digit());
    format!("{seconds}.{fraction}").parse().ok().filter(|_| is_digits).map(Duration::Seconds)
}

fn whole(digits: &str) -> Option<f64> {
    digits.parse::<u32>().ok().map(f64::from)
}
