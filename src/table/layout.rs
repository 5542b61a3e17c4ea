//! Finding the header from a table's first rows.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::hash::Hash;

use super::cell::{Kind, is_missing};
use super::error::{ErrorKind, Result, option};
use super::heading::{self, Headings};
use super::options::Header;
use super::rows::{Row, Rows};

const SAMPLE_ROWS: usize = 1000;
const SAMPLE_BYTES: usize = 1 << 19;
/// Even of very wide rows.
const LEAST_SAMPLE_ROWS: usize = 4;

pub struct Layout {
    pub header: Option<Row>,
    /// A row of units, below the header.
    pub units: Option<Row>,
    /// The first line that may hold data.
    pub first_line: u32,
    /// What most cells of each column hold.
    pub kinds: Vec<Kind>,
    /// Whether the header could as well be data.
    pub is_doubtful: bool,
}

/// The first rows, up to one that cannot be read.
pub fn sample(text: &str, delimiter: u8) -> Vec<Row> {
    let (mut rows, mut row) = (Rows::new(text, delimiter), Row::default());
    let (mut sample, mut bytes) = (Vec::new(), 0);
    while sample.len() < if bytes < SAMPLE_BYTES { SAMPLE_ROWS } else { LEAST_SAMPLE_ROWS }
        && rows.read(&mut row).unwrap_or(false)
    {
        bytes += row.cells.bytes();
        sample.push(row.clone());
    }
    sample
}

/// The most common item, or the greatest of those that tie, and its count.
pub fn mode<T: Hash + Ord>(items: impl Iterator<Item = T>) -> Option<(T, usize)> {
    let mut counts = HashMap::new();
    items.for_each(|item| *counts.entry(item).or_insert(0) += 1);
    counts.into_iter().max_by(|a, b| (a.1, &a.0).cmp(&(b.1, &b.0)))
}

/// The rows that say most about the data: the later half of those that are no comments.
pub fn body(sample: &[Row]) -> Vec<&Row> {
    let mut rows: Vec<_> = sample.iter().filter(|row| !row.is_comment).collect();
    // Labels may begin with # too.
    if rows.len() < 2 {
        rows = sample.iter().collect();
    }
    let earlier = (rows.len() / 2).min(rows.len().saturating_sub(LEAST_SAMPLE_ROWS));
    rows.split_off(earlier.max(usize::from(rows.len() > 1)))
}

impl Layout {
    /// `sample` is that of `text` by `delimiter`.
    pub fn find(sample: &[Row], text: &str, delimiter: u8, asked: Option<Header>) -> Result<Self> {
        let first_asked = if let Some(Header::Line(line)) = asked { line } else { 0 };
        let sample = &sample[sample.partition_point(|row| row.line < first_asked)..];
        let kinds = ColumnKinds::of(&body(sample));
        let headings = Headings { text, delimiter, kinds: &kinds.0 };
        let (header, first_data) = match asked {
            Some(Header::Line(line)) => {
                if sample.first().is_none_or(|row| row.line != line) {
                    let fault = format!("{} {line}: no row begins on that line", option("header"));
                    return Err(ErrorKind::InvalidOption.because(fault).on_line(line));
                }
                (Some(0), 0)
            }
            Some(Header::None) => (None, 0),
            None => kinds.find_header(sample, &headings),
        };
        let below = header.and_then(|at| headings.of(sample.get(at + 1)?));
        let units = below.filter(|row| kinds.is_units(row));
        let header = header.map(|at| headings.of_header(&sample[at]));
        let first_line = match units.as_ref().or(header.as_ref()) {
            Some(row) => row.line + 1,
            None => sample.get(first_data).ok_or(ErrorKind::Empty.because("it has no rows"))?.line,
        };
        let has_values = header.as_ref().is_some_and(|row| kinds.compare(row).0 > 0);
        let is_doubtful = asked.is_none() && has_values && units.is_none();
        Ok(Self { header, units, first_line, kinds: kinds.0, is_doubtful })
    }
}

/// Excel's line that names the delimiter, or a fence of Markdown.
fn is_markup(row: &Row) -> bool {
    ["sep=", "```"].iter().any(|start| row.cells.get(0).starts_with(start))
}

/// What most cells of each column hold.
struct ColumnKinds(Vec<Kind>);

impl ColumnKinds {
    fn of(body: &[&Row]) -> Self {
        let width = mode(body.iter().map(|row| row.cells.extent())).map_or(0, |(width, _)| width);
        let kind = |column| {
            let kinds = body.iter().map(|row| Kind::of(row.cells.get(column)));
            // A tie goes to the values.
            let kinds = kinds.filter(|&kind| kind != Kind::Missing).map(Reverse);
            mode(kinds).map_or(Kind::Missing, |(kind, _)| kind.0)
        };
        let widest = body.iter().map(|row| row.cells.extent()).max().unwrap_or(0);
        // Where the last cells are often empty, the rows still have room for them.
        let room = mode(body.iter().map(|row| row.cells.len())).map_or(0, |(room, _)| room);
        Self((0..width.max(widest.min(room))).map(kind).collect())
    }

    /// The cells of `row` that stand in columns of numbers or dates, each with its column's kind.
    fn in_value_columns<'a>(&self, row: &'a Row) -> impl Iterator<Item = (&'a str, Kind)> {
        row.cells.iter().zip(self.0.iter().copied()).filter(|(_, kind)| kind.is_value())
    }

    /// How many of those hold what their column does, and how many something else.
    fn compare(&self, row: &Row) -> (usize, usize) {
        self.in_value_columns(row).fold((0, 0), |(fits, misfits), (cell, kind)| {
            match Kind::of(cell) {
                Kind::Missing => (fits, misfits),
                found if found == kind => (fits + 1, misfits),
                _ => (fits, misfits + 1),
            }
        })
    }

    /// Where the header is, if anywhere, and the first row that is plainly data.
    fn find_header(&self, sample: &[Row], headings: &Headings<'_>) -> (Option<usize>, usize) {
        let width = self.0.len();
        let is_data =
            |row: &Row| matches!(self.compare(row), (1.., 0)) && 2 * row.cells.len() > width;
        let first_data = sample.iter().position(is_data);
        let above = sample[..first_data.unwrap_or(sample.len())].iter().enumerate();
        let mut block = 0;
        let candidates = above.filter_map(|(at, row)| {
            let is_after_gap = at > 0 && row.line > sample[at - 1].line + 1;
            block += usize::from(is_after_gap && first_data.is_some());
            let row = &headings.of(row).filter(|row| !is_markup(row))?;
            let (_, names) = self.compare(row);
            let is_remark = row.is_comment || row.cells.get(0).ends_with(':');
            let filled = row.cells.iter().filter(|&cell| !matches!(cell, "" | "#")).count();
            let fits = Reverse(filled.abs_diff(width));
            // Of equal rows the first is the header, but of remarks the last.
            let order = if is_remark { (false, at) } else { (true, usize::MAX - at) };
            let is_header = first_data.is_none() || names > 0 && row.cells.extent() >= width.min(2);
            is_header.then_some(((names, fits, block, order), at))
        });
        // Units outdo their names where those are numbers, or where both are comments.
        let has_names_above = |at: usize| {
            let [names, units] = [at.checked_sub(1)?, at].map(|at| headings.of(&sample[at]));
            Some(self.are_names_and_units(&names?, &units?))
        };
        let named =
            candidates.max().map(|(_, at)| at - usize::from(has_names_above(at) == Some(true)));
        let numbered = first_data.filter(|&at| self.is_numbered_header(&sample[at..]));
        (named.or(numbered), first_data.unwrap_or(0))
    }

    /// Whether the first of `rows` heads the columns with years or even steps, or leaves a matrix's
    /// corner empty, as no other row does.
    fn is_numbered_header(&self, rows: &[Row]) -> bool {
        let is_year = |cell: &str| matches!(cell.parse(), Ok(1800..=2200));
        let has_years = |row: &Row| self.in_value_columns(row).all(|(cell, _)| is_year(cell));
        let has_no_corner = |row: &Row| row.cells.get(0).is_empty();
        let has_steps = |row: &Row| {
            let numbers = self.in_value_columns(row).map(|(cell, _)| cell.parse().unwrap_or(0));
            let numbers: Vec<i32> = numbers.collect();
            let steps: Vec<_> =
                numbers.windows(2).map(|two| two[1].saturating_sub(two[0])).collect();
            steps.len() > 2 && steps.iter().all(|&step| step > 0 && step == steps[0])
        };
        let [first, rest @ ..] = rows else { return false };
        let is_alone_in = |sign: &dyn Fn(&Row) -> bool| sign(first) && !rest.iter().any(sign);
        let is_labelled = self.0[0] == Kind::Text;
        !rest.is_empty()
            && (is_alone_in(&has_years)
                || is_alone_in(&has_no_corner)
                || is_labelled && is_alone_in(&has_steps))
    }

    fn are_names_and_units(&self, names: &Row, units: &Row) -> bool {
        let mut cells = self.in_value_columns(units);
        let gaps = names.cells.iter().take(self.0.len()).filter(|name| name.is_empty());
        names.is_comment == units.is_comment
            && names.cells.extent() == self.0.len()
            && gaps.count() <= 1
            && self.is_units(units)
            && cells.all(|(cell, kind)| kind == Kind::Time || heading::is_unit(cell))
    }

    fn is_units(&self, row: &Row) -> bool {
        let could_be_unit = |(cell, kind): (&str, Kind)| {
            let is_marked = cell.contains(['/', '°', '%', '^']) || heading::is_unit(cell);
            kind == Kind::Time || is_marked || cell.chars().count() <= 4
        };
        // With one column of values, a word in it may as well be a slip in the first row.
        let has_label = row.cells.iter().zip(&self.0).any(|(cell, &kind)| {
            kind == Kind::Text && !is_missing(cell) && !cell.starts_with(['(', '['])
        });
        let (0, words @ 1..) = self.compare(row) else {
            // A dash is the unit of a pure number.
            return row.cells.iter().all(|cell| matches!(cell, "" | "-"));
        };
        let cells = || self.in_value_columns(row).filter(|(cell, _)| !is_missing(cell));
        let plain = cells().filter(|(cell, _)| heading::is_unit(cell)).count();
        let is_plain = words > 1 && if has_label { 2 * plain >= words } else { plain > 0 };
        is_plain || !has_label && cells().all(could_be_unit)
    }
}
