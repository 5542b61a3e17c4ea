//! The names or units that a line above the data gives its columns.

use super::cell::Kind;
use super::rows::{COMMENT_MARKS, Cells, Row};

const OPENING: [char; 2] = ['(', '['];
const CLOSING: [char; 2] = [')', ']'];
/// What a comment may begin with, before it lists the names.
const LEADS: [&str; 3] = ["columns:", "fields:", "variables:"];

/// These take a prefix. `t` and `T` are missing, as they are more often names.
#[rustfmt::skip]
const SYMBOLS: &[&str] = &[
    "s", "m", "g", "A", "K", "mol", "Hz", "N", "Pa", "J", "W", "Wh", "V", "Ω", "l", "L", "eV",
    "bar", "rad", "B",
];
const PREFIXES: [char; 11] = ['p', 'n', 'u', 'µ', 'μ', 'm', 'c', 'h', 'k', 'M', 'G'];
/// In any case, and with or without a plural's s.
#[rustfmt::skip]
const UNIT_WORDS: &[&str] = &[
    "sec", "second", "min", "minute", "h", "hr", "volt", "amp", "ampere", "ohm", "watt", "joule",
    "hertz", "newton", "pascal", "meter", "metre", "kelvin", "celsius", "c", "deg", "degc",
    "degree", "percent", "rpm", "ppm", "psi", "db", "dbm", "dbv", "-",
];

/// Reads the lines above a table's data.
pub struct Headings<'a> {
    pub text: &'a str,
    pub delimiter: u8,
    /// What most cells of each column hold.
    pub kinds: &'a [Kind],
}

impl Headings<'_> {
    /// `row` with a cell for each column and no comment mark, unless it can only be a remark.
    pub fn of(&self, row: &Row) -> Option<Row> {
        let cells = self.regrouped(row).or_else(|| {
            // Words in a comment name the columns only if there are as many.
            let is_loose = row.is_comment && self.delimiter == b' ' && !self.is_numbered(row);
            (!is_loose).then(|| self.as_written(row))
        })?;
        (!is_setting(&cells, row.is_comment)).then(|| Row { cells, ..row.clone() })
    }

    /// The same for a line that is known to be the header.
    pub fn of_header(&self, row: &Row) -> Row {
        Row { cells: self.regrouped(row).unwrap_or_else(|| self.as_written(row)), ..row.clone() }
    }

    /// Whether a lone `#` heads the column of numbers in a list of names.
    fn is_numbered(&self, row: &Row) -> bool {
        row.cells.extent() == self.kinds.len() && self.kinds.contains(&Kind::Text)
    }

    /// NumPy and gnuplot write the header as a comment.
    fn as_written(&self, row: &Row) -> Cells {
        let first = match row.cells.get(0).strip_prefix('#') {
            Some("") if row.cells.extent() > self.kinds.len() => None,
            Some(name) if name.starts_with(' ') && !name.starts_with(" of ") => Some(name.trim()),
            _ => Some(row.cells.get(0)),
        };
        first.into_iter().chain(row.cells.iter().skip(1)).collect()
    }

    /// Where spaces stand both between names and in them, the first way to cut the line that gives
    /// each column one.
    fn regrouped(&self, row: &Row) -> Option<Cells> {
        let is_unsplit = self.delimiter == b'\t' && row.is_comment && row.cells.extent() == 1;
        let mut line = self.text[row.span.clone()].trim();
        if self.delimiter != b' ' && !is_unsplit {
            return None;
        }
        if line.contains('"') {
            return Some(self.as_written(row)).filter(|names| names.extent() == self.kinds.len());
        }
        if row.is_comment {
            line = line.trim_start_matches(COMMENT_MARKS).trim_start();
            let (lead, rest) = line.split_once(char::is_whitespace).unwrap_or_default();
            if LEADS.iter().any(|known| known.eq_ignore_ascii_case(lead)) {
                line = rest.trim_start();
            }
        }
        let between = |marks: &[&str]| {
            let parts = marks.iter().fold(vec![line], |parts, mark| {
                parts.into_iter().flat_map(|part| part.split(*mark)).collect()
            });
            parts.into_iter().map(str::trim).filter(|part| !part.is_empty()).collect()
        };
        let ways: [Cells; 5] = [
            between(&[", "]),
            join_words(line, |name, word| {
                word.starts_with(OPENING) || is_open(name) || word == "/" || name.ends_with(" /")
            }),
            between(&["  ", "\t"]),
            join_words(line, |name, _| !name.ends_with(CLOSING)),
            line.split_whitespace().collect(),
        ];
        ways.into_iter().find(|names| names.len() == self.kinds.len())
    }
}

/// The words of `line`, each added to the name before it if it `continues` that.
fn join_words(line: &str, continues: impl Fn(&str, &str) -> bool) -> Cells {
    /// No name is longer, and `continues` may read all of one.
    const MAX_NAME_BYTES: usize = 256;
    let mut names: Vec<String> = Vec::new();
    for word in line.split_whitespace() {
        match names.last_mut().filter(|name| name.len() < MAX_NAME_BYTES && continues(name, word)) {
            Some(name) => name.extend([" ", word]),
            None => names.push(word.into()),
        }
    }
    names.iter().map(String::as_str).collect()
}

fn is_open(name: &str) -> bool {
    name.rfind(OPENING) > name.rfind(CLOSING)
}

/// Whether the line gives a value, as `dt = 0.01`, `# dt=0.01` and `# seed: 42` do.
fn is_setting(cells: &Cells, is_comment: bool) -> bool {
    let first = without_unit(cells.get(0));
    let values = cells.iter().filter(|cell| Kind::of(cell).is_value()).count();
    // A matrix has numbers above all its columns but the first.
    let is_scale = values > 1 && values + 1 >= cells.extent();
    let has_value = first.contains('=') || first.contains(": ") || values > 0 && !is_scale;
    cells.iter().any(|cell| cell == "=") || is_comment && (has_value || first.ends_with(':'))
}

/// `Energy` of `Energy (J)`, `Energy [J]` and `Energy / J`.
pub fn without_unit(name: &str) -> &str {
    name[..name.find(OPENING).or(name.find(" / ")).unwrap_or(name.len())].trim_end()
}

/// Whether a cell is plainly a unit.
pub fn is_unit(cell: &str) -> bool {
    let word = cell.to_lowercase();
    let words = [&word, word.strip_suffix('s').unwrap_or(&word)];
    let symbols = [cell, cell.strip_prefix(PREFIXES).unwrap_or(cell)];
    let is_marked = cell.contains(['/', '°', '%', '^']) && !cell.contains([' ', '(', '[']);
    cell.starts_with(OPENING)
        || is_marked && cell.chars().count() <= 8
        || symbols.iter().any(|symbol| SYMBOLS.contains(symbol))
        || words.iter().any(|word| UNIT_WORDS.contains(word))
}
