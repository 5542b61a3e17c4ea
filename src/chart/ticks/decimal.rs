//! Multiples of 1, 2 or 5 times a power of ten, written exactly.

use super::Tick;

/// Labels up to this long are never written with an exponent.
const SHORT_LABEL: usize = 7;

/// `digit` times ten to the `exponent`.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub(super) digit: i64,
    pub(super) exponent: i32,
}

impl Step {
    /// The least round step that is not under `size`.
    pub fn at_least(size: f64) -> Self {
        let size = size.clamp(1e-307, 1e308);
        let below = Self { digit: 1, exponent: size.log10().floor() as i32 };
        // The slack keeps a fifth of 0.5 at 0.1.
        below.and_up().find(|step| step.times(1) >= size * (1.0 - 1e-12)).unwrap_or(below)
    }

    /// The greatest round step that is not over `size`.
    pub fn at_most(size: f64) -> Self {
        let below = Self::at_least(size / 10.0);
        below.and_up().take_while(|step| step.times(1) <= size).last().unwrap_or(below)
    }

    pub fn and_up(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |&Self { digit, exponent }| {
            Some(match digit {
                1 => Self { digit: 2, exponent },
                2 => Self { digit: 5, exponent },
                _ => Self { digit: 1, exponent: exponent + 1 },
            })
        })
    }

    pub(super) fn power_of_ten(self) -> Self {
        Self { digit: 1, exponent: self.exponent + i32::from(self.digit > 1) }
    }

    /// The `f64` nearest to a multiple, as a reader of its label would get.
    pub fn times(self, count: i64) -> f64 {
        format!("{}e{}", count * self.digit, self.exponent).parse().unwrap_or(f64::NAN)
    }

    /// The counts whose multiples lie from `min` to `max`.
    pub fn counts(self, min: f64, max: f64) -> impl Iterator<Item = i64> {
        let size = self.times(1);
        let around = (min / size).floor() as i64 - 1..=(max / size).ceil() as i64 + 1;
        around.filter(move |&count| (min..=max).contains(&self.times(count)))
    }

    /// A label for the multiple that is nearest to `value`.
    pub fn label_nearest(self, value: f64) -> String {
        let count = (value / self.times(1)).round().clamp(-1e17, 1e17) as i64;
        self.labels(&[count]).swap_remove(0)
    }

    /// The round number, in units of its power of ten, that long labels are counted from.
    fn offset(self, counts: &[i64]) -> Option<i64> {
        let [first, last] = [counts.first()?, counts.last()?].map(|count| count * self.digit);
        let farthest = if first.abs() > last.abs() { first } else { last };
        let unit = 10_i64.pow((last - first).max(1).ilog10() + 1);
        (farthest.abs().max(1).ilog10() as usize >= SHORT_LABEL).then_some(farthest / unit * unit)
    }

    /// The label of a multiple as counted from `offset`, and what the axis says of that.
    fn beside(self, count: i64, offset: i64) -> [String; 2] {
        let zeros = (0..18).take_while(|&zeros| offset % 10_i64.pow(zeros + 1) == 0).count();
        let round = Self { digit: 1, exponent: self.exponent + zeros as i32 };
        let size = round.labels(&[offset.abs() / 10_i64.pow(zeros as u32)]).swap_remove(0);
        let (rest, sign) = (count * self.digit - offset, if offset < 0 { '−' } else { '+' });
        match self.exponent {
            -3..=2 => [plain(rest, self.exponent), format!("{sign} {size}")],
            _ => [plain(rest, 0), format!("×{} {sign} {size}", power(self.exponent))],
        }
    }

    /// All with an exponent, or none.
    fn labels(self, counts: &[i64]) -> Vec<String> {
        let all = |write: fn(i64, i32) -> String| -> Vec<_> {
            counts.iter().map(|count| write(count * self.digit, self.exponent)).collect()
        };
        let longest = |labels: &[String]| labels.iter().map(|label| label.chars().count()).max();
        let (plain, scientific) = (all(plain), all(scientific));
        if longest(&plain) <= longest(&scientific).max(Some(SHORT_LABEL)) {
            plain
        } else {
            scientific
        }
    }
}

pub fn choices(min: f64, max: f64, most: f64) -> impl Iterator<Item = Vec<Tick>> {
    Step::at_least((max - min) / most).and_up().map(move |step| {
        let counts: Vec<_> = step.counts(min, max).collect();
        let labelled = counts.iter().zip(step.labels(&counts));
        let offset = step.offset(&counts);
        let tick = |(&count, label): (&i64, String)| Tick {
            beside_offset: offset.map(|offset| step.beside(count, offset)),
            ..Tick::new(step.times(count), label)
        };
        labelled.map(tick).collect()
    })
}

/// `digits` times ten to the `exponent`, as in 0.050.
pub fn plain(digits: i64, exponent: i32) -> String {
    let (sign, size, zeros) =
        (sign(digits), digits.unsigned_abs(), exponent.unsigned_abs() as usize);
    if exponent >= 0 {
        return format!("{sign}{size}{}", "0".repeat(if size == 0 { 0 } else { zeros }));
    }
    let padded = format!("{size:0width$}", width = zeros + 1);
    let (whole, fraction) = padded.split_at(padded.len() - zeros);
    format!("{sign}{whole}.{fraction}")
}

/// The same, as in 5×10⁻².
pub fn scientific(digits: i64, exponent: i32) -> String {
    if digits == 0 {
        return "0".into();
    }
    let written = digits.unsigned_abs().to_string();
    let (first, rest) = written.trim_end_matches('0').split_at(1);
    let point = if rest.is_empty() { "" } else { "." };
    format!("{}{first}{point}{rest}×{}", sign(digits), power(exponent + written.len() as i32 - 1))
}

pub fn power(exponent: i32) -> String {
    const RAISED: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
    let raise = |letter: char| letter.to_digit(10).map_or('⁻', |digit| RAISED[digit as usize]);
    "10".chars().chain(exponent.to_string().chars().map(raise)).collect()
}

fn sign(number: i64) -> &'static str {
    if number < 0 { "−" } else { "" }
}
