//! What one cell holds, before its column is known.

use unicode_normalization::UnicodeNormalization;

use super::date::Timestamp;
use super::duration::Duration;
use super::number::Numeral;

/// What people and programs write for no value.
#[rustfmt::skip]
const MISSING: &[&str] = &[
    "", "na", "n/a", "n.a.", "nan", "-nan", "nat", "<na>", "null", "none", "nil", "missing",
    "-", "--", "–", "—", "?", ".", "..", "...", r"\N", "#N/A",
];

/// The most characters of a cell that a message quotes.
const QUOTED_CHARS: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    Missing,
    Number,
    /// A date, a time of day or a length of time.
    Time,
    Text,
}

impl Kind {
    pub fn of(cell: &str) -> Self {
        if is_missing(cell) {
            Self::Missing
        } else if Timestamp::parse(cell).is_some() {
            Self::Time
        } else if Numeral::parse(cell).is_some() {
            Self::Number
        } else if Duration::parse(cell).is_some() {
            Self::Time
        } else {
            Self::Text
        }
    }

    pub fn is_value(self) -> bool {
        matches!(self, Self::Number | Self::Time)
    }
}

pub fn is_missing(cell: &str) -> bool {
    let is_formula_error = cell.starts_with('#') && cell.ends_with(['!', '?']);
    // Fortran fills a field with stars when its number does not fit.
    let is_overflow = cell.len() > 3 && cell.bytes().all(|byte| byte == b'*');
    is_formula_error || is_overflow || MISSING.iter().any(|mark| mark.eq_ignore_ascii_case(cell))
}

/// The cell on one line, with composed accents, so that names that look equal are equal.
pub fn label(cell: &str) -> String {
    let words = cell.split(|c: char| c.is_whitespace() || c.is_control());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ").nfc().collect()
}

/// The lower case of `name`, with plain forms for full-width letters and the like.
pub fn folded(name: &str) -> impl Iterator<Item = char> {
    name.nfkc().flat_map(char::to_lowercase)
}

/// The cell as a message shows it.
pub fn quoted(cell: &str) -> String {
    match cell.char_indices().nth(QUOTED_CHARS) {
        Some((end, _)) => format!("`{}…`", label(&cell[..end])),
        None => format!("`{}`", label(cell)),
    }
}
