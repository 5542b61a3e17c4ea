//! Finding the delimiter from a table's first rows.

use super::cell::{Kind, folded};
use super::layout::{body, mode, sample};
use super::options::Header;
use super::rows::Row;

/// In order of preference.
const DELIMITERS: [u8; 4] = *b",;\t|";

pub struct Found {
    pub delimiter: u8,
    /// Whether the lines are kept whole, though spaces would cut numbers from them.
    pub is_doubtful: bool,
    /// Where the header is, if only the spaces show that.
    pub header: Option<Header>,
}

struct Trial {
    delimiter: u8,
    splits: bool,
    splits_all: bool,
    score: (usize, usize),
}

/// Of the delimiters that split most rows, the one that leaves the most numbers and dates.
/// `wanted` are the columns that will be asked for.
pub fn find(text: &str, wanted: &[String]) -> Found {
    let plain = Found::plain;
    // Excel's way of saying.
    if let [b's', b'e', b'p', b'=', delimiter @ ..128, b'\r' | b'\n', ..] = *text.as_bytes() {
        return plain(delimiter);
    }
    let trials = DELIMITERS.map(|delimiter| Trial::of(&sample(text, delimiter), delimiter));
    let best = trials.iter().rev().filter(|trial| trial.splits).max_by_key(|trial| trial.score);
    if let Some(best) = best {
        return plain(best.delimiter);
    }
    // Spaces also stand in names, dates and thousands.
    let words = sample(text, b' ');
    let (spaced, whole) = (Trial::of(&words, b' '), trials[0].score.0);
    let is_better = spaced.score.0 > whole || spaced.score.0 == whole && spaced.splits_all;
    if !spaced.splits || !is_better {
        return plain(b',');
    }
    // A comment just above the data may be a header, which only tables of columns have.
    let top = words.iter().position(|row| !row.is_comment);
    let top = top.filter(|&at| at == 0 || !words[at].cells.iter().any(is_serial));
    match top.map(|at| &words[at..]) {
        Some(rows) if are_names(rows, text) && !has_column(&rows[0], wanted) => {
            let header = rows[0].cells.iter().any(is_serial).then_some(Header::None);
            Found { delimiter: b',', is_doubtful: true, header }
        }
        _ => plain(b' '),
    }
}

/// Whether a word is a number, as in `Room 12`, and no year, as in the header `Sales 2024`.
fn is_serial(word: &str) -> bool {
    Kind::of(word).is_value() && !matches!(word.parse(), Ok(1800..=2200))
}

impl Found {
    pub fn plain(delimiter: u8) -> Self {
        Self { delimiter, is_doubtful: false, header: None }
    }
}

impl Trial {
    fn of(sample: &[Row], delimiter: u8) -> Self {
        let is_split = |row: &&&Row| row.cells.len() > 1;
        let body = body(sample);
        let cells = body.iter().flat_map(|row| row.cells.iter());
        let in_values: usize =
            cells.filter(|cell| Kind::of(cell).is_value()).map(|cell| cell.len() + 1).sum();
        let regular = mode(sample.iter().map(|row| row.cells.len()).filter(|&len| len > 1));
        let regular = regular.map_or(0, |(_, rows)| rows);
        let splits = 2 * body.iter().filter(is_split).count() >= body.len().max(1);
        // Samples differ in length where one meets a fault.
        let score = (in_values / body.len().max(1), regular);
        Self { delimiter, splits, score, splits_all: regular == sample.len() }
    }
}

/// Whether the rows, cut at their spaces, look like names such as `iPhone 12` and not like columns.
fn are_names(sample: &[Row], text: &str) -> bool {
    let (top, body) = (&sample[0].cells, body(sample));
    let is_word = |cell: &str| Kind::of(cell) == Kind::Text;
    let values = |row: &Row| row.cells.iter().filter(|cell| Kind::of(cell).is_value()).count();
    let could_be_name = |row: &&Row| {
        let line = text[row.span.clone()].trim();
        row.cells.iter().any(is_word) && !line.contains("  ") && !line.contains('\t')
    };
    let is_whole = |cell: &str| is_word(cell) || cell.bytes().all(|byte| byte.is_ascii_digit());
    let has_measure = |row: &&&Row| values(row) > 1 || !row.cells.iter().all(is_whole);
    if !body.iter().all(could_be_name) {
        return false;
    }
    let (width, rows) = mode(body.iter().map(|row| row.cells.extent())).unwrap_or_default();
    if 2 * body.iter().filter(has_measure).count() > body.len() {
        // `Python 3.12` is a name only below a header of one word.
        let has_words_next = sample.get(1).is_some_and(|row| values(row) == 0);
        return top.extent() == 1 && !has_words_next && body.iter().all(|row| values(row) <= 1);
    }
    let has_names_next = sample.get(1).is_some_and(|row| values(row) == 0 && row.cells.len() > 1);
    let is_ragged = 4 * rows <= 3 * body.len() || top.extent() != width && !has_names_next;
    let is_phrase = top.get(0).starts_with(char::is_uppercase)
        && top.iter().skip(1).all(|word| word.starts_with(char::is_lowercase) && word.len() > 3);
    // As columns they would make bars that hide one another.
    let makers = body.iter().map(|row| row.cells.get(0)).filter(|cell| is_word(cell));
    is_ragged || is_phrase || mode(makers).is_some_and(|(_, rows)| rows > 1)
}

/// Whether one of `wanted` is a word of `header`, or the number of a later word.
fn has_column(header: &Row, wanted: &[String]) -> bool {
    let is_word = |name: &String| header.cells.iter().any(|word| folded(word).eq(folded(name)));
    wanted.iter().any(|name| {
        header.cells.extent() > 1 && is_word(name) || matches!(name.parse::<u32>(), Ok(2..))
    })
}
