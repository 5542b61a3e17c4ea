//! Numbers as people write them.

use unicode_normalization::UnicodeNormalization;

use super::date::month_named;
use super::options::Decimal;

const CURRENCIES: [char; 8] = ['$', '€', '£', '¥', '₹', '₩', '₽', '₺'];
/// Marks that only ever group thousands.
const GROUPING: [char; 3] = [' ', '\'', '_'];
const MAX_UNIT_CHARS: usize = 8;

/// A number whose decimal mark is yet to be settled.
#[derive(Debug, PartialEq)]
pub struct Numeral {
    /// Its value by each [`Decimal`] that it can be read with. There is at least one.
    values: [Option<f64>; 2],
    /// What stands beside it, such as `$` or `km/h`.
    pub unit: String,
}

impl Numeral {
    pub fn parse(cell: &str) -> Option<Self> {
        if let Ok(value) = cell.parse() {
            let by_comma =
                if cell.contains('.') { read(cell, Decimal::Comma) } else { Some(value) };
            return Some(Self { values: [Some(value), by_comma], unit: String::new() });
        }
        if let Some(value) = read_fortran(cell) {
            return Some(Self { values: [Some(value), None], unit: String::new() });
        }
        let plain = |c| match c {
            '−' | '–' => '-',
            '’' => '\'',
            c => c,
        };
        // Raised digits are powers, which the compatible form would run into the number.
        let (number, power) = cell.split_at(cell.find(is_raised).unwrap_or(cell.len()));
        let cell: String = number.nfkc().map(plain).chain(power.chars()).collect();
        let (sign, unsigned) = split_sign(&cell);
        let amount = unsigned.trim_start_matches(CURRENCIES);
        let currency = &unsigned[..unsigned.len() - amount.len()];
        let (inner_sign, amount) = if sign > 0.0 { split_sign(amount) } else { (1.0, amount) };
        let (digits, unit) = amount.split_at(unit_start(amount));
        let values = [Decimal::Point, Decimal::Comma]
            .map(|mark| Some(sign * inner_sign * read(digits.trim(), mark)?));
        (values != [None; 2] && is_unit(unit))
            .then(|| Self { values, unit: [currency, unit].concat() })
    }

    pub fn value(&self, mark: Decimal) -> Option<f64> {
        self.values[mark as usize]
    }
}

/// Fortran marks the exponent of a longer float with D or Q, and one of three digits with nothing.
fn read_fortran(cell: &str) -> Option<f64> {
    let (mantissa, exponent) = match cell.split_once(['D', 'd', 'Q', 'q']) {
        // 3D4 is a name.
        Some(parts) if parts.0.contains('.') || parts.1.starts_with(['+', '-']) => parts,
        Some(_) => return None,
        None => {
            let (mantissa, exponent) = cell.split_at(cell.rfind(['+', '-'])?);
            // 1.5-100 is a range.
            let (whole, fraction) = mantissa.trim_start_matches(['+', '-']).split_once('.')?;
            let is_long = exponent.len() == 4 && !exponent[1..].starts_with('0');
            (is_long && whole.len() <= 1 && fraction.len() >= 3).then_some((mantissa, exponent))?
        }
    };
    format!("{mantissa}e{exponent}").parse().ok()
}

fn is_raised(c: char) -> bool {
    matches!(c, '¹' | '²' | '³' | '⁰'..='⁻')
}

/// Accountants put a negative number in brackets, and some ledgers put the sign last.
fn split_sign(text: &str) -> (f64, &str) {
    let text = text.trim();
    let bracketed = text.strip_prefix('(').and_then(|text| text.strip_suffix(')'));
    match bracketed.or(text.strip_prefix('-')).or(text.strip_suffix('-')) {
        Some(unsigned) => (-1.0, unsigned),
        None => (1.0, text.strip_prefix('+').unwrap_or(text)),
    }
}

fn unit_start(amount: &str) -> usize {
    let is_numeric = |c: char| c.is_ascii_digit() || c == '.' || c == ',' || GROUPING.contains(&c);
    let end = amount.find(|c| !is_numeric(c)).unwrap_or(amount.len());
    let Some(exponent) = amount[end..].strip_prefix(['e', 'E']) else { return end };
    let digits = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
    let rest = digits.trim_start_matches(|c: char| c.is_ascii_digit());
    if rest.len() < digits.len() { amount.len() - rest.len() } else { end }
}

fn is_unit(text: &str) -> bool {
    let begins = |c: char| c.is_alphabetic() || "%‰°".contains(c) || CURRENCIES.contains(&c);
    let is_word = !text.contains(|c: char| c.is_ascii_digit() || " ,;|\t".contains(c));
    let is_short = text.chars().count() <= MAX_UNIT_CHARS;
    text.is_empty()
        || text.starts_with(begins) && is_word && is_short && month_named(text).is_none()
}

fn read(text: &str, mark: Decimal) -> Option<f64> {
    let (decimal, other) = if mark == Decimal::Point { ('.', ',') } else { (',', '.') };
    let (mantissa, exponent) = text.split_at(text.find(['e', 'E']).unwrap_or(text.len()));
    let (whole, fraction) = mantissa.split_once(decimal).unwrap_or((mantissa, ""));
    let grouping = whole.chars().find(|&c| c == other || GROUPING.contains(&c));
    if grouping.is_some_and(|grouping| !exponent.is_empty() || !is_grouped(whole, grouping)) {
        return None;
    }
    let mut plain: String = whole.chars().filter(|&c| Some(c) != grouping).collect();
    plain.extend([".", fraction, exponent]);
    plain.parse().ok()
}

/// In threes, or in India's twos before the last three.
fn is_grouped(whole: &str, grouping: char) -> bool {
    let mut groups = whole.trim_start_matches(['+', '-']).split(grouping);
    let (Some(first), Some(last)) = (groups.next(), groups.next_back()) else { return false };
    let is_in = |size| first.len() <= size && groups.clone().all(|group| group.len() == size);
    first.starts_with(|c| matches!(c, '1'..='9')) && last.len() == 3 && (is_in(3) || is_in(2))
}
